"""Compiles Dalvik methods to JavaScript with shadow values, and links the calls between them."""
