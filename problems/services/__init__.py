"""Every change to a problem. Views, commands and tasks only call these."""
