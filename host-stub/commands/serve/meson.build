host_sources += files('block_ids.c', 'chunk_packets.c', 'commands.c', 'connection.c',
  'game_order.c', 'land.c', 'login.c', 'play.c', 'players.c', 'registries.c', 'serve.c', 'source.c',
  'tick.c', 'wire.c')
host_libraries += dependency('libuv')
host_commands += 'serve'
