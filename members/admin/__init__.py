from members.admin import accounts, alerts

__all__ = ["accounts", "alerts"]
