# A folder may include only those before it.
minecraft_sources = files(
  'base/arena.c', 'base/brace_expansion.c', 'base/buffer.c', 'base/error.c', 'base/memory.c',
  'base/name_index.c', 'nbt/members.c', 'nbt/reader.c', 'nbt/writer.c',
  'blocks/biomes.c', 'blocks/block_table.c', 'blocks/blocks_file.c', 'blocks/catalogue.c', 'blocks/csv.c',
  'blocks/history.c', 'blocks/parsed_state.c', 'blocks/property_schema.c', 'blocks/shape.c',
  'blocks/suggestion.c', 'blocks/translation.c', 'blocks/turn.c',
  'blocks/vanilla_families.c', 'blocks/vanilla_rules.c',
  'chunk/biome_grid.c', 'chunk/chunk.c', 'chunk/contents.c', 'chunk/decode.c', 'chunk/encode.c',
  'chunk/height.c', 'chunk/indices.c', 'chunk/neighbourhood.c',
  'chunk/new_light.c', 'chunk/outline.c', 'chunk/palette.c', 'chunk/paletted.c', 'chunk/saved_light.c',
  'chunk/skeleton.c', 'chunk/splice.c', 'chunk/versions.c',
  'template/dictionary.c', 'template/segments.c', 'template/template.c',
  'entity/entity.c',
  'edit/chunk_edit.c', 'edit/heightmaps.c', 'edit/parts.c', 'edit/sections.c', 'edit/side_chunks.c',
  'edit/terrain.c',
  'schematic/fields.c', 'schematic/file.c', 'schematic/litematica.c', 'schematic/schematic.c',
  'schematic/sponge.c', 'schematic/structure.c',
  'protocol/block_ids.c', 'protocol/chunk_encoding.c', 'protocol/game_order.c',
  'protocol/light_packet.c', 'protocol/registries.c', 'protocol/wire.c')

minecraft_includes = include_directories('..')
# Without the GNU extensions, so that it stays portable.
minecraft_library = static_library('wickminecraft', minecraft_sources, c_args: '-U_GNU_SOURCE',
  include_directories: minecraft_includes, dependencies: [wick_dep, xxhash_dep],
  gnu_symbol_visibility: 'hidden', pic: true)
minecraft_dep = declare_dependency(
  link_with: minecraft_library, include_directories: minecraft_includes, dependencies: wick_dep)
