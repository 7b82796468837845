// Stands in for frida-server's command line and its socket. The tests reach processes with their own Frida.
// A client sends its token on a line. If that is right, it gets "ok" and stays connected.
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc == 2 && !strcmp(argv[1], "--version")) return puts(VERSION) < 0;
  char host[16], token[100];
  unsigned short port;
  if (argc < 4 || strcmp(argv[1], "--listen") || strcmp(argv[argc - 1], "--daemonize")) return 1;
  if (sscanf(argv[2], "%15[0-9.]:%hu", host, &port) != 2) return 1;
  snprintf(token, sizeof token, "%s\n", strcmp(argv[3], "--token") ? "" : argv[4]);
  struct sockaddr_in address = {AF_INET, htons(port), {inet_addr(host)}};
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  if (bind(listener, (struct sockaddr*)&address, sizeof address) || listen(listener, 1) || daemon(0, 0)) return 1;
  for (;;) {
    char given[sizeof token] = "";
    int client = accept(listener, 0, 0);
    if (read(client, given, sizeof given - 1) < 0 || strcmp(given, token) || write(client, "ok", 2) < 0) close(client);
  }
}
