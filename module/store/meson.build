module_features += 'store'
module_libraries += [dependency('libzstd', version: '>= 1.4.0'), dependency('liblz4')]
module_sources += files('api.c', 'atlas.c', 'changes.c', 'coder.c', 'family.c', 'leaf.c', 'lending.c',
  'live.c', 'piece.c', 'plain.c', 'reading.c', 'relight.c', 'reset.c', 'state.c', 'store.c',
  'streams.c', 'writing.c', 'pack/directory.c', 'pack/names.c', 'pack/pack.c', 'pack/record.c',
  'pack/unpack.c', 'pack/unpack_light.c')
kernel_sources += files('hash.c', 'sieve.c')
