"""The eight BDI agents, their messages, the XMPP server and the user's gateway."""
