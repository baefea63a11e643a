import os
import random
import time
from itertools import count

IS_FULL = os.environ.get("STRESS_TEST_SIZE") == "full"
SECONDS = int(os.environ.get("FUZZ_SECONDS", 0))
SEED = int(os.environ.get("FUZZ_SEED", random.randrange(10**6) if SECONDS else 0))


def tries(number):
    """That many or, with FUZZ_SECONDS, as many as fit."""
    print(f"FUZZ_SEED={SEED}")
    end = time.monotonic() + SECONDS
    for done in count():
        if time.monotonic() > end if SECONDS else done == number:
            print(f"{done} tries")
            return
        yield done
