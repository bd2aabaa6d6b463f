from ..values.errors import Error, NotRegisteredError, StaleBindingsWarning, _IntegerTooLarge

__all__ = ["Error", "NotRegisteredError", "StaleBindingsWarning", "_IntegerTooLarge"]
