"""Django's SMTP backend, with the certificate check that its version 4.0 omits."""
import smtplib
import ssl
from typing import Any

from django.core.mail.backends import smtp

# A server may scan a message before it acknowledges it. Giving up earlier would send
# the message again.
ACKNOWLEDGEMENT_TIMEOUT_SECONDS = 300


class _Client(smtplib.SMTP):
    def starttls(self, *args: Any, **kwargs: Any) -> Any:
        return super().starttls(context=ssl.create_default_context())

    def data(self, msg: Any) -> Any:
        assert self.sock
        self.sock.settimeout(ACKNOWLEDGEMENT_TIMEOUT_SECONDS)
        return super().data(msg)


class _TlsClient(_Client, smtplib.SMTP_SSL):
    def __init__(self, host: str, port: int, **options: Any) -> None:
        super().__init__(host, port, context=ssl.create_default_context(), **options)


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _TlsClient if self.use_ssl else _Client
