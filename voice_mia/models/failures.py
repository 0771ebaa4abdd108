"""Why a download failed, in plain words. The clients' own messages hold addresses and request numbers."""

import errno
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from voice_mia.errors import Missing, Trouble
from voice_mia.models.catalogue import Model

OF_THE_DISK = errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG, errno.EACCES


def failed(model: Model, cause: str, remedy: str) -> Missing:
    again = f"`voice-mia models download {model.name}`"
    return Missing(f"Can't download {model.name}: {cause}. {remedy}, and run {again}.")


def damaged(model: Model) -> Missing:
    return failed(model, "it arrived with a wrong checksum, and was deleted", "Check the connection")


def must_be_online(model: Model) -> None:
    from huggingface_hub import is_offline_mode  # slow to import, and needed on the first run only

    if is_offline_mode():
        raise failed(model, "HF_HUB_OFFLINE is set", "Unset it")


def _explained(error: BaseException) -> tuple[str, str]:
    """Its cause and remedy."""
    for each in _chain(error):
        match getattr(getattr(each, "response", None), "status_code", None):
            case 401 | 403 | 407 | 451:
                return "the server or a proxy refuses it", "Try another network"
            case 404 | 410:
                return "the server no longer has it", "Update voice-mia"
            case int(status) if status >= 400:
                return "the server is busy or out of order", "Wait a while"
        if isinstance(each, ssl.SSLCertVerificationError):
            remedy = "Check the computer's date, and whether the network wants you to log in"
            return "the server's certificate isn't valid", remedy
    return "the server can't be reached, or the connection broke", "Check the connection"


@contextmanager
def downloading(model: Model) -> Iterator[None]:
    try:
        yield
    except Trouble:
        raise
    except Exception as error:  # the clients have many errors, from several libraries
        if isinstance(error, OSError) and error.errno in OF_THE_DISK:
            raise  # `folders.install` has the words for it
        raise failed(model, *_explained(error)) from error


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
