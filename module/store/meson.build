module_features += 'store'
module_libraries += [dependency('libzstd', version: '>= 1.4.0'), dependency('liblz4')]
module_sources += files('api.c', 'changes.c', 'chunk_part.c', 'clone_group.c', 'coder.c',
  'intern.c', 'live.c', 'page_table.c', 'part_state.c', 'passing.c', 'reading.c', 'relight.c', 'reset.c', 'serialise.c',
  'state.c', 'store.c', 'streams.c', 'supplier.c', 'whole_chunk.c', 'writing.c',
  'pack/directory.c', 'pack/header.c',
  'pack/members.c', 'pack/names.c', 'pack/pack.c', 'pack/record.c', 'pack/unpack.c',
  'pack/unpack_light.c')
kernel_sources += files('hash.c', 'predictor.c')
