// Stands in for frida-server's command line and its socket. The tests reach processes with their own Frida.
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc == 2 && !strcmp(argv[1], "--version")) return puts(VERSION) < 0;
  char host[16];
  unsigned short port;
  if (argc != 4 || strcmp(argv[1], "--listen") || strcmp(argv[3], "--daemonize")) return 1;
  if (sscanf(argv[2], "%15[0-9.]:%hu", host, &port) != 2) return 1;
  struct sockaddr_in address = {AF_INET, htons(port), {inet_addr(host)}};
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (struct sockaddr*)&address, sizeof address) || listen(listener, 1) || daemon(0, 0)) return 1;
  return pause();
}
