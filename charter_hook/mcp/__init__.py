"""The MCP server, with which an agent looks up decisions."""
