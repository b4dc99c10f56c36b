from members.admin import accounts, alerts, sheets

__all__ = ["accounts", "alerts", "sheets"]
