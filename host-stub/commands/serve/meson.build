# Each of these uses only those before it.
host_sources += files(
  'source.c', 'client.c', 'broadcast.c', 'chunk_packets.c', 'commands.c', 'chunks.c', 'players.c',
  'login.c', 'play.c', 'tick.c', 'server.c', 'connection.c', 'serve.c')
host_libraries += dependency('libuv')
host_commands += 'serve'
