test('layers of the source', find_program('layers_test.py'), args: minecraft_library,
  suite: ['minecraft', 'once'])

test('minecraft allocator',
  executable('allocator_test', 'allocator_test.c', dependencies: saved_world_dep,
    link_args: ['-Wl,--wrap=calloc', '-Wl,--wrap=realloc']),
  suite: 'minecraft')
