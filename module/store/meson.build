module_features += 'store'

# The coder uses zstd's experimental calls, which may change in any release, so its manual allows
# them only with static linking. Where the system has no static zstd, the wrap builds one.
zstd_dep = dependency('libzstd', version: '>= 1.4.0', static: true)
if zstd_dep.type_name() == 'pkgconfig' and not cc.find_library('zstd', static: true,
    dirs: zstd_dep.get_variable('libdir'), required: false).found()
  zstd_dep = subproject('zstd').get_variable('library_dep')
endif
module_libraries += [zstd_dep, dependency('liblz4')]

module_sources += files('api.c', 'changes.c', 'chunk_part.c', 'clone_group.c', 'coder.c',
  'intern.c', 'live.c', 'page_table.c', 'part_state.c', 'passing.c', 'prefetch.c', 'reading.c', 'relight.c', 'reset.c', 'serialise.c',
  'state.c', 'store.c', 'streams.c', 'supplier.c', 'whole_chunk.c', 'writing.c',
  'pack/directory.c', 'pack/header.c',
  'pack/members.c', 'pack/names.c', 'pack/pack.c', 'pack/record.c', 'pack/unpack.c',
  'pack/unpack_light.c')
kernel_sources += files('hash.c', 'predictor.c')
