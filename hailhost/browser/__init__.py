"""The browser as a whole: its clients, and which of them holds which tab."""
