"""Who may use a campaign: members, roles, sign-in links, API tokens and the audit log."""
