from tests.site.conftest import root

__all__ = ["root"]
