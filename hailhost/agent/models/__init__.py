"""Talking to the model servers that the person has set.

probe      the Test button in Settings
client     sends a request: retries, and falls back where a server lacks a feature
failures   what each failure means, and its fix
openai, anthropic   the two wire formats, without I/O
chat       requests and replies, the same for both
"""
