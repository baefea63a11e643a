// Shows only the preview of the outcome that is chosen.
const { form } = document.querySelector("[name=grade]");

function showPreview() {
  for (const section of form.querySelectorAll("[data-grade]")) {
    section.hidden = section.dataset.grade !== form.elements.grade.value;
  }
}

form.addEventListener("change", showPreview);
showPreview();
