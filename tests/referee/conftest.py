from tests.storage.conftest import night

__all__ = ["night"]
