from tests.publish.conftest import root

__all__ = ["root"]
