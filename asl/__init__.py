"""One AgentSpeak plan library per agent."""
