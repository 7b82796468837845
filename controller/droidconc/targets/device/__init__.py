"""A rooted Android device, reached through adb and frida-server."""
