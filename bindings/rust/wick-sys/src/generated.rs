// Generated from the headers by `./dev rust generate`. Do not edit.
pub const WICK_ABI_MAJOR: u32 = 1;
pub const WICK_ABI_MINOR: u32 = 1;
pub const WICK_OK: i32 = 0;
pub const WICK_INVALID: i32 = 1;
pub const WICK_NO_MEMORY: i32 = 2;
pub const WICK_ABSENT: i32 = 3;
pub const WICK_BAD_VIEW: i32 = 4;
pub const WICK_HOST_FAILED: i32 = 5;
pub const WICK_UNSUPPORTED: i32 = 6;
pub const WICK_LIMIT: i32 = 7;
pub const WICK_STALE_HANDLE: i32 = 8;
pub const WICK_BUSY: i32 = 9;
pub const WICK_NOT_READY: i32 = 10;
pub const WICK_DAMAGED: i32 = 11;
pub const WICK_SYSTEM: i32 = 12;
pub const WICK_MAX_CHUNK_COORDINATE: i32 = 2000000;
pub const WICK_MAX_HEIGHT: u32 = 4096;
pub const WICK_MAX_SHAPES: u32 = 16383;
pub const WICK_MAX_HANDLES: u32 = 0x1000000;
pub const WICK_LOG_ERROR: u32 = 1;
pub const WICK_LOG_WARNING: u32 = 2;
pub const WICK_LOG_INFO: u32 = 3;
pub const WICK_NO_WORKERS: u32 = 0xFFFFFFFF;
pub const WICK_MAX_WORKERS: u32 = 256;
pub const WICK_NO_CACHE: u64 = 0xFFFFFFFFFFFFFFFF;
pub const WICK_MAX_BOX_CELLS: u64 = 0x100000000;
pub const WICK_MAX_BUFFER_CHUNKS: u32 = 262144;
pub const WICK_MAX_BUFFER_SECTIONS: u32 = 512;
pub const WICK_MAX_BUFFER_ENTITIES: u32 = 0x100000;
pub const WICK_MAX_PATTERN_STATES: u32 = 256;
pub const WICK_MAX_MASK_TERMS: u32 = 32;
pub const WICK_MAX_RADIUS: u32 = 4096;
pub const WICK_TRACK_AUTO: u32 = 0;
pub const WICK_TRACK_LINKED: u32 = 1;
pub const WICK_TRACK_BITMAP: u32 = 2;
pub const WICK_TRACK_NONE: u32 = 3;
pub const WICK_WITHOUT_AIR: u32 = 1;
pub const WICK_WITHOUT_BIOMES: u32 = 2;
pub const WICK_WITHOUT_PAYLOADS: u32 = 4;
pub const WICK_WITHOUT_ENTITIES: u32 = 8;
pub const WICK_PASTE_AT_ORIGIN: u32 = 0x100;
pub const WICK_LIST_BLOCKS: u32 = 0;
pub const WICK_LIST_BIOMES: u32 = 1;
pub const WICK_LIST_PAYLOADS: u32 = 2;
pub const WICK_DENSE_SKIP: u32 = 1;
pub const WICK_MIRROR_NONE: u32 = 0;
pub const WICK_MIRROR_X: u32 = 1;
pub const WICK_MIRROR_Z: u32 = 2;
pub const WICK_REGION_BOX: u32 = 0;
pub const WICK_REGION_SPHERE: u32 = 1;
pub const WICK_REGION_CYLINDER: u32 = 2;
pub const WICK_REGION_LINE: u32 = 3;
pub const WICK_REGION_HOLLOW: u32 = 1;
pub const WICK_MASK_STATES: u32 = 0;
pub const WICK_MASK_AIR: u32 = 1;
pub const WICK_MASK_EXPOSED: u32 = 2;
pub const WICK_MASK_NOT: u32 = 3;
pub const WICK_MASK_AND: u32 = 4;
pub const WICK_MASK_OR: u32 = 5;
pub const WICK_EDIT_FAIL_IF_UNLOADED: u32 = 1;
pub const WICK_EDIT_NO_UNDO: u32 = 2;
pub const WICK_EDIT_FORCE: u32 = 4;
pub const WICK_RUN_FORWARD: u32 = 0;
pub const WICK_RUN_BACKWARD: u32 = 1;
pub const WICK_EVENT_EDIT_PROGRESS: u32 = 0x200;
pub const WICK_EVENT_EDIT_WRITTEN: u32 = 0x201;
pub const WICK_EVENT_EDIT_CANCELLED: u32 = 0x202;
pub const WICK_EVENT_EDIT_FAILED: u32 = 0x203;
pub const WICK_EVENT_EDIT_LIT: u32 = 0x204;
pub const WICK_EVENT_EDIT_WANTS_CHUNK: u32 = 0x205;
pub const WICK_EVENT_EDIT_SKIPPED: u32 = 0x206;
pub const WICK_EVENT_PAYLOAD_DROPPED: u32 = 0x207;
pub const WICK_EVENT_HEIGHTMAP: u32 = 0x208;
pub const WICK_EDIT_EXACT_EVENTS: u32 = 4096;
pub const WICK_PHASE_WRITING: u32 = 0;
pub const WICK_PHASE_WRITTEN: u32 = 1;
pub const WICK_PHASE_CANCELLED: u32 = 2;
pub const WICK_PHASE_FAILED: u32 = 3;
pub const WICK_MAX_STAGES: u32 = 32;
pub const WICK_MAX_STAGE_NEEDS: u32 = 8;
pub const WICK_MAX_MARGIN: i32 = 32;
pub const WICK_MAX_DRAWN_CUBES: u32 = 262144;
pub const WICK_MAX_CUBE_Y: i32 = 2000000;
pub const WICK_MAX_NOTE_BYTES: u32 = 0x1000000;
pub const WICK_MAX_TASK_WRITES: u32 = 0x400000;
pub const WICK_WRITE_ONLY_OVER: u32 = 1;
pub const WICK_STAGE_LAYERED: u32 = 1;
pub const WICK_STAGE_TOP_SLAB: u32 = 2;
pub const WICK_PIPELINE_COLUMNS: u32 = 1;
pub const WICK_PIPELINE_ON_DEMAND: u32 = 2;
pub const WICK_PIPELINE_BIOMES: u32 = 4;
pub const WICK_PIPELINE_NO_WRITE: u32 = 8;
pub const WICK_LAST_STAGE: u32 = 0xFFFFFFFF;
pub const WICK_REQUEST_AGAIN: u32 = 1;
pub const WICK_EVENT_CUBE_READY: u32 = 0x400;
pub const WICK_EVENT_CUBE_FAILED: u32 = 0x401;
pub const WICK_EVENT_CUBE_WANTS_CHUNK: u32 = 0x402;
pub const WICK_MAX_LAYERS: u32 = 262144;
pub const WICK_MAX_VIEW_DISTANCE: u32 = 127;
pub const WICK_MAX_MESSAGE_RADIUS: u32 = 2000;
pub const WICK_MAX_TICK_BYTES: u32 = 0x40000000;
pub const WICK_MAX_TICK_MESSAGES: u32 = 0x400000;
pub const WICK_LAYER_CHUNKS: u32 = 1;
pub const WICK_LAYER_ENTITIES: u32 = 2;
pub const WICK_SIGHT_DISC: u32 = 0;
pub const WICK_SIGHT_SQUARE: u32 = 1;
pub const WICK_TO_ALL: u32 = 0;
pub const WICK_TO_CHUNK: u32 = 1;
pub const WICK_TO_RADIUS: u32 = 2;
pub const WICK_TO_ENTITY: u32 = 3;
pub const WICK_EVENT_DESPAWN: u32 = 0x500;
pub const WICK_EVENT_CHUNK_LEFT: u32 = 0x501;
pub const WICK_EVENT_CHUNK_ENTERED: u32 = 0x502;
pub const WICK_EVENT_SPAWN: u32 = 0x503;
pub const WICK_BLOCK_LIGHT: u32 = 0;
pub const WICK_SKY_LIGHT: u32 = 1;
pub const WICK_LIGHT_BYTES: u32 = 2048;
pub const WICK_LEVEL_MIXED: u32 = 16;
pub const WICK_LEVEL_ABSENT: u32 = 17;
pub const WICK_LEVEL_NOT_READY: u32 = 0xFF;
pub const WICK_EVENT_LIGHT: u32 = 0x100;
pub const WICK_EVENT_CHUNK_LIT: u32 = 0x101;
pub const WICK_EVENT_LIGHT_STALE: u32 = 0x102;
pub const WICK_CHUNK_LOADED: u32 = 1;
pub const WICK_CHUNK_LIT: u32 = 2;
pub const WICK_CHUNK_COMPLETE: u32 = 4;
pub const WICK_CHUNK_SETTLED: u32 = 8;
pub const WICK_CHUNK_STORABLE: u32 = 16;
pub const WICK_PACKET_CHANGES: u32 = 1;
pub const WICK_OLDEST_DATA_VERSION: u32 = 1952;
pub const WICK_NEWEST_DATA_VERSION: u32 = 5023;
pub const WICK_HEIGHTMAP_WORLD_SURFACE: u32 = 0;
pub const WICK_HEIGHTMAP_MOTION_BLOCKING: u32 = 1;
pub const WICK_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES: u32 = 2;
pub const WICK_HEIGHTMAP_OCEAN_FLOOR: u32 = 3;
pub const WICK_LIGHT_UPDATE: u32 = 0;
pub const WICK_LIGHT_IN_CHUNK: u32 = 1;
pub const WICK_MAX_NBT_BYTES: u32 = 0x4000000;
pub const WICK_MAX_SCHEMATIC_BYTES: u32 = 0x10000000;
pub const WICK_MAX_SCHEMATIC_CELLS: u32 = 0x8000000;
pub const WICK_SCHEMATIC_SPONGE_1: u32 = 1;
pub const WICK_SCHEMATIC_SPONGE_2: u32 = 2;
pub const WICK_SCHEMATIC_SPONGE_3: u32 = 3;
pub const WICK_SCHEMATIC_STRUCTURE: u32 = 4;
pub const WICK_SCHEMATIC_LITEMATICA: u32 = 5;
pub const WICK_LOST_CONVERSION: u32 = 1;
pub const WICK_LOST_BIOMES: u32 = 2;
pub const WICK_LOST_BIOME_LAYERS: u32 = 4;
pub const WICK_LOST_OFFSET: u32 = 8;
pub const WICK_SCHEMATIC_AT_CORNER: u32 = 1;
pub const WICK_MAX_PLANE_CELLS: u32 = 0x40000000;
pub const WICK_MAX_PLANE_RADIUS: u32 = 255;
pub const WICK_EVENT_PLANE_LIGHT: u32 = 0x600;
pub const WICK_EVENT_PLANE_AMBIENT: u32 = 0x601;
pub const WICK_SIDE_EAST: u32 = 0;
pub const WICK_SIDE_SOUTH: u32 = 1;
pub const WICK_SIDE_WEST: u32 = 2;
pub const WICK_SIDE_NORTH: u32 = 3;
pub const WICK_DOOR_NONE: u32 = 0;
pub const WICK_DOOR_CLOSED: u32 = 1;
pub const WICK_DOOR_OPEN: u32 = 2;
pub const WICK_FACE_DOWN: u32 = 0;
pub const WICK_FACE_UP: u32 = 1;
pub const WICK_FACE_NORTH: u32 = 2;
pub const WICK_FACE_SOUTH: u32 = 3;
pub const WICK_FACE_WEST: u32 = 4;
pub const WICK_FACE_EAST: u32 = 5;
pub const WICK_HEIGHTMAP_KINDS: u32 = 8;
pub const WICK_BLOCK_AIR: u32 = 0x100;
pub const WICK_NAME_STATE: u32 = 0;
pub const WICK_NAME_BIOME: u32 = 1;
pub const WICK_MAX_DATA_BYTES: u32 = 0x1000000;
pub const WICK_MAX_CHUNK_BYTES: u32 = 0x10000000;
pub const WICK_HEIGHTMAP_COLUMNS: u32 = 256;
pub const WICK_STORED_CONTENT: u32 = 1;
pub const WICK_STORED_LIGHT: u32 = 2;
pub const WICK_STORED_TRUSTED: u32 = 4;
pub const WICK_EVENT_CHUNK_RESET: u32 = 0x300;
pub const WICK_PACK_DEFAULT: u32 = 0;
pub const WICK_PACK_FAST: u32 = 1;
pub const WICK_PACK_SMALL: u32 = 2;
pub const WICK_FIRST_STAND_IN: u32 = 0xFFF00000;
pub const WICK_UNPACK_AREA: u32 = 1;
pub const WICK_UNPACK_DECODE: u32 = 2;
pub const WICK_MEMBER_DIMENSION: u32 = 0;
pub const WICK_MEMBER_DATA: u32 = 1;
pub const WICK_SECTION_CELLS: u32 = 4096;
pub const WICK_SECTION_BIOMES: u32 = 64;
pub const WICK_MAX_PAYLOAD_BYTES: u32 = 0x1000000;
pub const WICK_WORLD_NO_SKY: u32 = 1;
pub const WICK_WORLD_ENTERED_FACE: u32 = 2;
pub const WICK_ACCESS_READ: u32 = 0;
pub const WICK_ACCESS_WRITE: u32 = 1;
pub const WICK_SUPPLIER_CONCURRENT: u32 = 1;
pub const WICK_SUPPLIER_CONCURRENT_WRITES: u32 = 2;
pub const WICK_SUPPLIER_LASTING_VIEWS: u32 = 4;
pub const WICK_SUPPLIER_BACKGROUND_READS: u32 = 8;
pub const WICK_NO_PALETTE: u32 = 0xFFFFFFFF;
pub const WICK_WORLD_BOUNDED: u32 = 0x100;
pub const WICK_WORLD_UNLIT: u32 = 0x200;
pub const WICK_WORLD_OWN_TICK: u32 = 0x400;
pub const WICK_WORLD_PUBLISHED: u32 = 0x800;
pub const WICK_WORLD_COMPLETE_ONLY: u32 = 0x1000;
pub const WICK_WORLD_NO_LIGHT_EVENTS: u32 = 0x2000;
pub const WICK_MAX_AREA_CHUNKS: u32 = 1024;
pub const WICK_LOAD_TRUSTED: u32 = 1;
pub const WICK_MAX_PRIORITY: u32 = 7;
pub const WICK_CHANGE_STATES: u32 = 1;
pub const WICK_TICK_WAIT: u32 = 1;
pub const WICK_ENTRY_SYMBOL: &[u8; 11usize] = b"wick_entry\0";
pub const WICK_EDIT_API: &[u8; 12usize] = b"wick.edit/1\0";
pub const WICK_WORLD_API: &[u8; 13usize] = b"wick.world/1\0";
pub const WICK_GEN_API: &[u8; 11usize] = b"wick.gen/1\0";
pub const WICK_LAYERS_API: &[u8; 14usize] = b"wick.layers/1\0";
pub const WICK_LIGHT_API: &[u8; 13usize] = b"wick.light/1\0";
pub const WICK_STORE_API: &[u8; 13usize] = b"wick.store/1\0";
pub const WICK_MINECRAFT_API: &[u8; 17usize] = b"wick.minecraft/1\0";
pub const WICK_PLANE_API: &[u8; 13usize] = b"wick.plane/1\0";
pub type wick_status = i32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_error {
    pub status: wick_status,
    pub message: [::core::ffi::c_char; 508usize],
}
impl Default for wick_error {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_engine {
    _unused: [u8; 0],
}
pub type wick_handle = u64;
pub type wick_write_fn = ::core::option::Option<
    unsafe extern "C" fn(
        context: *mut ::core::ffi::c_void,
        bytes: *const ::core::ffi::c_void,
        length: u64,
    ) -> wick_status,
>;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_block_info {
    pub size: u32,
    pub emission: u32,
    pub opacity: u32,
    pub flags: u32,
    pub faces: [[u16; 16usize]; 6usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_registry {
    pub size: u32,
    pub context: *mut ::core::ffi::c_void,
    pub describe: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            state: u32,
            info: *mut wick_block_info,
        ) -> wick_status,
    >,
    pub name_of: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            kind: u32,
            id: u32,
            name: *mut ::core::ffi::c_char,
            capacity: u32,
            length: *mut u32,
        ) -> wick_status,
    >,
    pub id_of: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            kind: u32,
            name: *const ::core::ffi::c_char,
            length: u32,
            id: *mut u32,
        ) -> wick_status,
    >,
}
impl Default for wick_registry {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_services {
    pub size: u32,
    pub context: *mut ::core::ffi::c_void,
    pub allocate: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            bytes: u64,
            alignment: u64,
        ) -> *mut ::core::ffi::c_void,
    >,
    pub deallocate: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            memory: *mut ::core::ffi::c_void,
            bytes: u64,
            alignment: u64,
        ),
    >,
    pub log: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            level: u32,
            message: *const ::core::ffi::c_char,
        ),
    >,
    pub now: ::core::option::Option<unsafe extern "C" fn(context: *mut ::core::ffi::c_void) -> u64>,
    pub submit: ::core::option::Option<
        unsafe extern "C" fn(
            executor: *mut ::core::ffi::c_void,
            run: ::core::option::Option<unsafe extern "C" fn(task: *mut ::core::ffi::c_void)>,
            task: *mut ::core::ffi::c_void,
        ) -> wick_status,
    >,
    pub executor: *mut ::core::ffi::c_void,
}
impl Default for wick_services {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_engine_options {
    pub size: u32,
    pub workers: u32,
    pub kept_bytes: u64,
    pub registry: *const wick_registry,
    pub services: *const wick_services,
    pub minecraft_data_version: u32,
    pub reserved: u32,
}
impl Default for wick_engine_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_engine_info {
    pub size: u32,
    pub workers: u32,
    pub kept_bytes: u64,
    pub version: [::core::ffi::c_char; 32usize],
    pub cpu: [::core::ffi::c_char; 16usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_core_api {
    pub size: u32,
    pub minor: u32,
    pub find_table: ::core::option::Option<
        unsafe extern "C" fn(name: *const ::core::ffi::c_char) -> *const ::core::ffi::c_void,
    >,
    pub create_engine: ::core::option::Option<
        unsafe extern "C" fn(
            options: *const wick_engine_options,
            engine: *mut *mut wick_engine,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_engine: ::core::option::Option<
        unsafe extern "C" fn(engine: *mut wick_engine, error: *mut wick_error) -> wick_status,
    >,
    pub engine_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            info: *mut wick_engine_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub registry_changed: ::core::option::Option<
        unsafe extern "C" fn(engine: *mut wick_engine, error: *mut wick_error) -> wick_status,
    >,
    pub export_engine: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub import_engine: ::core::option::Option<
        unsafe extern "C" fn(
            options: *const wick_engine_options,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            engine: *mut *mut wick_engine,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub prepare_engine: ::core::option::Option<
        unsafe extern "C" fn(
            options: *const wick_engine_options,
            old_core: *const wick_core_api,
            old_engine: *mut wick_engine,
            engine: *mut *mut wick_engine,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub take_over: ::core::option::Option<
        unsafe extern "C" fn(
            options: *const wick_engine_options,
            old_core: *const wick_core_api,
            old_engine: *mut wick_engine,
            engine: *mut *mut wick_engine,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
pub type wick_entry_fn =
    ::core::option::Option<unsafe extern "C" fn(major: u32) -> *const wick_core_api>;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_event {
    pub kind: u32,
    pub detail: u32,
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub data_bytes: u32,
    pub data: *const ::core::ffi::c_void,
    pub subject: wick_handle,
    pub value: u64,
    pub total: u64,
}
impl Default for wick_event {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_view {
    pub size: u32,
    pub bits: u32,
    pub state: u32,
    pub data_bytes: u32,
    pub data: *const ::core::ffi::c_void,
    pub palette: *const ::core::ffi::c_void,
    pub palette_count: u32,
    pub palette_entry_bytes: u32,
    pub buffer: *mut u32,
}
impl Default for wick_view {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub type wick_payload_fn = ::core::option::Option<
    unsafe extern "C" fn(
        taker: *mut ::core::ffi::c_void,
        cell: u32,
        bytes: *const ::core::ffi::c_void,
        length: u32,
    ) -> wick_status,
>;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_supplier {
    pub size: u32,
    pub flags: u32,
    pub context: *mut ::core::ffi::c_void,
    pub acquire: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk_x: i32,
            chunk_z: i32,
            access: u32,
            chunk: *mut *mut ::core::ffi::c_void,
        ) -> wick_status,
    >,
    pub release: ::core::option::Option<
        unsafe extern "C" fn(context: *mut ::core::ffi::c_void, chunk: *mut ::core::ffi::c_void),
    >,
    pub view_blocks: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            view: *mut wick_view,
        ) -> wick_status,
    >,
    pub view_light: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            kind: u32,
            section_y: i32,
            array: *mut *const u8,
            level: *mut u32,
        ) -> wick_status,
    >,
    pub write_section: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            blocks: *const wick_view,
        ) -> wick_status,
    >,
    pub write_cells: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            cells: *const u16,
            states: *const u32,
            count: u32,
        ) -> wick_status,
    >,
    pub read_biomes: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            biomes: *mut u32,
        ) -> wick_status,
    >,
    pub write_biomes: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            biomes: *const u32,
        ) -> wick_status,
    >,
    pub list_payloads: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            take: wick_payload_fn,
            taker: *mut ::core::ffi::c_void,
        ) -> wick_status,
    >,
    pub write_payload: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
            cell: u32,
            bytes: *const ::core::ffi::c_void,
            length: u32,
        ) -> wick_status,
    >,
    pub least_bits: u32,
    pub most_bits: u32,
    pub direct_bits: u32,
    pub palette_entry_bytes: u32,
    pub heightmaps: u32,
    pub reserved: u32,
}
impl Default for wick_supplier {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_box {
    pub min_x: i32,
    pub min_y: i32,
    pub min_z: i32,
    pub max_x: i32,
    pub max_y: i32,
    pub max_z: i32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_cell {
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub value: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_buffer_options {
    pub size: u32,
    pub tracking: u32,
    pub world: wick_handle,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_buffer_info {
    pub size: u32,
    pub chunks: u32,
    pub blocks: u64,
    pub biomes: u64,
    pub payloads: u64,
    pub linked_sections: u64,
    pub bitmap_sections: u64,
    pub whole_sections: u64,
    pub entities: u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_dense_box {
    pub size: u32,
    pub flags: u32,
    pub indices: *const ::core::ffi::c_void,
    pub palette: *const u32,
    pub palette_count: u32,
    pub index_bytes: u32,
    pub row_stride: u64,
    pub layer_stride: u64,
    pub skipped: u32,
    pub reserved: u32,
}
impl Default for wick_dense_box {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_transform {
    pub size: u32,
    pub mirror: u32,
    pub turns: u32,
    pub reserved: u32,
    pub context: *mut ::core::ffi::c_void,
    pub map_state: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            mirror: u32,
            turns: u32,
            state: *mut u32,
        ) -> wick_status,
    >,
    pub map_payload: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            mirror: u32,
            turns: u32,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            write: wick_write_fn,
            sink: *mut ::core::ffi::c_void,
        ) -> wick_status,
    >,
    pub map_entity: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            mirror: u32,
            turns: u32,
            position: *mut f64,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            write: wick_write_fn,
            sink: *mut ::core::ffi::c_void,
        ) -> wick_status,
    >,
}
impl Default for wick_transform {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_region {
    pub size: u32,
    pub kind: u32,
    pub flags: u32,
    pub radius: u32,
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub to_x: i32,
    pub to_y: i32,
    pub to_z: i32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_mask_term {
    pub kind: u32,
    pub state_count: u32,
    pub states: *const u32,
}
impl Default for wick_mask_term {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_weighted_state {
    pub state: u32,
    pub weight: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_brush {
    pub size: u32,
    pub state: u32,
    pub pattern: *const wick_weighted_state,
    pub pattern_count: u32,
    pub pattern_stride: u32,
    pub seed: u64,
    pub mask: *const wick_mask_term,
    pub mask_count: u32,
    pub mask_stride: u32,
}
impl Default for wick_brush {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_edit_info {
    pub size: u32,
    pub run: u32,
    pub phase: u32,
    pub lit: u32,
    pub chunks: u32,
    pub chunks_done: u32,
    pub chunks_waiting: u32,
    pub skipped_cells: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_edit_api {
    pub size: u32,
    pub create_buffer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            options: *const wick_buffer_options,
            buffer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_buffer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub clear_buffer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub buffer_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            info: *mut wick_buffer_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_block: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            state: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_blocks: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            cells: *const wick_cell,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub fill: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            region: *const wick_box,
            state: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub replace: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            world: wick_handle,
            region: *const wick_box,
            old_state: u32,
            new_state: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub unset: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            region: *const wick_box,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub fill_biome: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            region: *const wick_box,
            biome: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_payload: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_block: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            state: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_biome: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            biome: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_payload: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            length: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub list_cells: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            list: u32,
            cursor: *mut u64,
            cells: *mut wick_cell,
            capacity: u32,
            stride: u32,
            count: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub copy: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            world: wick_handle,
            region: *const wick_box,
            flags: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub paste: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            source: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            flags: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub flush: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            buffer: wick_handle,
            flags: u32,
            edit: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub sync: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub cancel: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub undo: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            flags: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub redo: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            flags: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub edit_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            info: *mut wick_edit_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub release_edit: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub save_buffer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub load_buffer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            buffer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub save_edit: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            edit: wick_handle,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub load_edit: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            edit: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_section: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            blocks: *const wick_view,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_box: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            list: u32,
            region: *const wick_box,
            cells: *const wick_dense_box,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_box: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            list: u32,
            region: *const wick_box,
            unset: u32,
            values: *mut u32,
            capacity: u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_origin: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_origin: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: *mut i32,
            y: *mut i32,
            z: *mut i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_extent: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            region: *const wick_box,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_extent: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            extent: *mut wick_box,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub add_entity: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            x: f64,
            y: f64,
            z: f64,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_entity: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            index: u32,
            position: *mut f64,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            length: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub transform: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            source: wick_handle,
            how: *const wick_transform,
            buffer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub paint: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            backdrop: wick_handle,
            region: *const wick_region,
            brush: *const wick_brush,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub queue_copy: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            world: wick_handle,
            region: *const wick_box,
            without: u32,
            flags: u32,
            edit: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub queue_replace: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            world: wick_handle,
            region: *const wick_box,
            old_state: u32,
            new_state: u32,
            flags: u32,
            edit: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_world_options {
    pub size: u32,
    pub flags: u32,
    pub min_y: i32,
    pub height: u32,
    pub supplier: *const wick_supplier,
    pub min_chunk_x: i32,
    pub min_chunk_z: i32,
    pub max_chunk_x: i32,
    pub max_chunk_z: i32,
    pub area_chunks: u32,
    pub store: wick_handle,
}
impl Default for wick_world_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_block_change {
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub flags: u32,
    pub old_state: u32,
    pub new_state: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_tick {
    pub size: u32,
    pub flags: u32,
    pub number: u64,
    pub nanoseconds: u64,
    pub deadline: u64,
    pub units: u64,
    pub edit_cells: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_tick_report {
    pub size: u32,
    pub repeated: u32,
    pub nanoseconds: u64,
    pub units: u64,
    pub pending: u64,
    pub running: u64,
    pub waiting: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_worlds_report {
    pub size: u32,
    pub repeated: u32,
    pub nanoseconds: u64,
    pub units: u64,
    pub ticked_worlds: u32,
    pub pending_worlds: u32,
    pub failed_world: wick_handle,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_world_stats {
    pub size: u32,
    pub loaded_chunks: u32,
    pub pending: u64,
    pub running: u64,
    pub waiting: u64,
    pub ticks: u64,
    pub last_tick_nanoseconds: u64,
    pub longest_tick_nanoseconds: u64,
    pub total_tick_nanoseconds: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_world_api {
    pub size: u32,
    pub create_world: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            options: *const wick_world_options,
            world: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_world: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_supplier: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            supplier: *const wick_supplier,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub load_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            flags: u32,
            priority: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub unload_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            trusted: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub exclude_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_priority: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            priority: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub block_changed: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub blocks_changed: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            changes: *const wick_block_change,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub section_changed: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub chunk_changed: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub tick: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            tick: *const wick_tick,
            report: *mut wick_tick_report,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub poll_events: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            events: *mut wick_event,
            capacity: u32,
            stride: u32,
            count: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub world_stats: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            stats: *mut wick_world_stats,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub tick_worlds: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            tick: *const wick_tick,
            report: *mut wick_worlds_report,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub worlds_with_events: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            worlds: *mut wick_handle,
            capacity: u32,
            count: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub include_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_gen_input {
    pub need: u32,
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub slab: *const u32,
    pub min_y: i32,
    pub layers: u32,
    pub note: *const ::core::ffi::c_void,
    pub note_bytes: u32,
    pub reserved: u32,
}
impl Default for wick_gen_input {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_gen_write {
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub state: u32,
    pub flags: u32,
    pub over: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_gen_task {
    pub size: u32,
    pub stage: u32,
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub min_x: i32,
    pub min_y: i32,
    pub min_z: i32,
    pub side: u32,
    pub layers: u32,
    pub inputs: *const wick_gen_input,
    pub input_count: u32,
    pub input_stride: u32,
    pub blocks:
        ::core::option::Option<unsafe extern "C" fn(task: *const wick_gen_task) -> *mut u32>,
    pub biomes:
        ::core::option::Option<unsafe extern "C" fn(task: *const wick_gen_task) -> *mut u32>,
    pub write: ::core::option::Option<
        unsafe extern "C" fn(
            task: *const wick_gen_task,
            writes: *const wick_gen_write,
            count: u32,
            stride: u32,
        ) -> wick_status,
    >,
    pub publish: ::core::option::Option<
        unsafe extern "C" fn(
            task: *const wick_gen_task,
            bytes: *const ::core::ffi::c_void,
            length: u32,
        ) -> wick_status,
    >,
}
impl Default for wick_gen_task {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_stage_need {
    pub stage: u32,
    pub min_x: i32,
    pub min_y: i32,
    pub min_z: i32,
    pub max_x: i32,
    pub max_y: i32,
    pub max_z: i32,
}
pub type wick_stage_fn = ::core::option::Option<
    unsafe extern "C" fn(
        context: *mut ::core::ffi::c_void,
        task: *const wick_gen_task,
        error: *mut wick_error,
    ) -> wick_status,
>;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_stage {
    pub name: *const ::core::ffi::c_char,
    pub run: wick_stage_fn,
    pub context: *mut ::core::ffi::c_void,
    pub flags: u32,
    pub slab_layers: u32,
    pub needs: *const wick_stage_need,
    pub need_count: u32,
    pub need_stride: u32,
    pub reach_x: u32,
    pub reach_z: u32,
    pub reach_down: u32,
    pub reach_up: u32,
}
impl Default for wick_stage {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_pipeline_options {
    pub size: u32,
    pub flags: u32,
    pub side: u32,
    pub stage_count: u32,
    pub stage_stride: u32,
    pub stages: *const wick_stage,
    pub cube_bytes: u64,
    pub slab_bytes: u64,
}
impl Default for wick_pipeline_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_cube_request {
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub stage: u32,
    pub priority: u32,
    pub flags: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_cube_info {
    pub size: u32,
    pub requested: u32,
    pub finished: u32,
    pub stages_run: u32,
    pub stages_failed: u32,
    pub slabs_held: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_pipeline_stats {
    pub size: u32,
    pub running_tasks: u32,
    pub requests: u64,
    pub failed_requests: u64,
    pub finished_cubes: u64,
    pub cube_bytes: u64,
    pub peak_cube_bytes: u64,
    pub cube_evictions: u64,
    pub slabs: u64,
    pub slab_bytes: u64,
    pub slab_evictions: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_stage_stats {
    pub size: u32,
    pub runs: u64,
    pub repeats: u64,
    pub slab_runs: u64,
    pub slabs_reused: u64,
    pub cells: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_gen_api {
    pub size: u32,
    pub create_pipeline: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            options: *const wick_pipeline_options,
            pipeline: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_pipeline: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_stage: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            stage: u32,
            run: wick_stage_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub request: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            requests: *const wick_cube_request,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub cancel: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub retry: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub supply: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            stage: u32,
            blocks: *const u32,
            biomes: *const u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_budgets: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            cube_bytes: u64,
            slab_bytes: u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub cube_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            info: *mut wick_cube_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub pipeline_stats: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            stats: *mut wick_pipeline_stats,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub stage_stats: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            pipeline: wick_handle,
            stage: u32,
            stats: *mut wick_stage_stats,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_audience_options {
    pub size: u32,
    pub tick_bytes: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_sight {
    pub size: u32,
    pub shape: u32,
    pub distance: u32,
    pub entity_layer_count: u32,
    pub entity_layers: *const wick_handle,
    pub chunk_layer: wick_handle,
    pub own_entity: u64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}
impl Default for wick_sight {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_viewer_move {
    pub viewer: wick_handle,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_entity {
    pub id: u64,
    pub layer: wick_handle,
    pub x: f64,
    pub z: f64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_message {
    pub to: u32,
    pub length: u32,
    pub bytes: *const ::core::ffi::c_void,
    pub layer: wick_handle,
    pub except_viewer: wick_handle,
    pub entity: u64,
    pub chunk_x: i32,
    pub chunk_z: i32,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub radius: f64,
}
impl Default for wick_message {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_span {
    pub bytes: *const ::core::ffi::c_void,
    pub length: u64,
}
impl Default for wick_span {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_delivery {
    pub viewer: wick_handle,
    pub tag: u64,
    pub events: *const wick_event,
    pub spans: *const wick_span,
    pub event_count: u32,
    pub span_count: u32,
    pub byte_count: u64,
}
impl Default for wick_delivery {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_deliveries {
    pub size: u32,
    pub count: u32,
    pub items: *const wick_delivery,
    pub stride: u32,
    pub event_stride: u32,
    pub byte_count: u64,
}
impl Default for wick_deliveries {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_destination {
    pub bytes: *mut ::core::ffi::c_void,
    pub capacity: u64,
}
impl Default for wick_destination {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_layers_api {
    pub size: u32,
    pub create_audience: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            options: *const wick_audience_options,
            audience: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_audience: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub create_layer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            kind: u32,
            layer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_layer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            layer: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub create_viewer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            sight: *const wick_sight,
            tag: u64,
            viewer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_viewer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            viewer: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_sight: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            viewer: wick_handle,
            sight: *const wick_sight,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub move_viewers: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            moves: *const wick_viewer_move,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub place_entities: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            entities: *const wick_entity,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub send: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            messages: *const wick_message,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub tick: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            deliveries: *mut wick_deliveries,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub copy: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            first: u32,
            buffers: *const wick_destination,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub chunk_viewers: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            audience: wick_handle,
            layer: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            viewers: *mut wick_handle,
            capacity: u32,
            total: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_chunk_light {
    pub size: u32,
    pub x: i32,
    pub z: i32,
    pub first_section: i32,
    pub section_count: u32,
    pub levels: [*const u8; 2usize],
    pub arrays: [*const *const u8; 2usize],
}
impl Default for wick_chunk_light {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_chunk_pos {
    pub x: i32,
    pub z: i32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_light_job {
    pub size: u32,
    pub flags: u32,
    pub min_y: i32,
    pub height: u32,
    pub supplier: *const wick_supplier,
    pub context: *mut ::core::ffi::c_void,
    pub deliver: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            light: *const wick_chunk_light,
        ) -> wick_status,
    >,
}
impl Default for wick_light_job {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_block_pos {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_light_packet {
    pub size: u32,
    pub mask_words: u32,
    pub masks: [*const u64; 2usize],
    pub empty_masks: [*const u64; 2usize],
    pub arrays: [*const u8; 2usize],
    pub array_counts: [u32; 2usize],
    pub version: u64,
}
impl Default for wick_light_packet {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_light_stats {
    pub size: u32,
    pub kept_chunks: u32,
    pub kept_bytes: u64,
    pub engine_kept_bytes: u64,
    pub pending_chunks: u64,
    pub computed_chunks: u64,
    pub updates: u64,
    pub cache_hits: u64,
    pub cache_misses: u64,
    pub evictions: u64,
    pub borrowed_chunks: u64,
    pub sections_told: u64,
    pub retained_bytes: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_light_api {
    pub size: u32,
    pub light_section: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            blocks: *const wick_view,
            kind: u32,
            flags: u32,
            array: *mut u8,
            level: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub light_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            job: *const wick_light_job,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub light_chunks: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            job: *const wick_light_job,
            chunks: *const wick_chunk_pos,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_level: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            kind: u32,
            x: i32,
            y: i32,
            z: i32,
            level: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_levels: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            kind: u32,
            positions: *const wick_block_pos,
            count: u32,
            stride: u32,
            levels: *mut u8,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            kind: u32,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            array: *mut u8,
            level: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_sky_height: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            x: i32,
            z: i32,
            y: *mut i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_packet: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            flags: u32,
            packet: *mut wick_light_packet,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_chunk_flags: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            flags: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub wait_for_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            flags: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub add_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            level: u32,
            light: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub move_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_light_level: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            level: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub remove_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub light_stats: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            stats: *mut wick_light_stats,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub read_level: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            kind: u32,
            x: i32,
            y: i32,
            z: i32,
            level: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub read_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            kind: u32,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            array: *mut u8,
            level: *mut u32,
            version: *mut u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub read_packet: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            since: u64,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            packet: *mut wick_light_packet,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub read_changes: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            since: u64,
            chunks: *mut wick_chunk_pos,
            capacity: u32,
            stride: u32,
            total: *mut u32,
            version: *mut u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_linked_loader {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_linked_standby {
    _unused: [u8; 0],
}
extern "C" {
    pub fn wick_linked_open(
        path: *const ::core::ffi::c_char,
        options: *const wick_engine_options,
        loader: *mut *mut wick_linked_loader,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_open_bytes(
        bytes: *const ::core::ffi::c_void,
        length: u64,
        options: *const wick_engine_options,
        loader: *mut *mut wick_linked_loader,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_bind(
        loader: *mut wick_linked_loader,
        name: *const ::core::ffi::c_char,
        table: *mut ::core::ffi::c_void,
        size: u32,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_engine(loader: *const wick_linked_loader) -> *mut wick_engine;
}
extern "C" {
    pub fn wick_linked_core(loader: *const wick_linked_loader) -> *const wick_core_api;
}
extern "C" {
    pub fn wick_linked_swap(
        loader: *mut wick_linked_loader,
        path: *const ::core::ffi::c_char,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_swap_bytes(
        loader: *mut wick_linked_loader,
        bytes: *const ::core::ffi::c_void,
        length: u64,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_swap_prepare(
        loader: *const wick_linked_loader,
        path: *const ::core::ffi::c_char,
        standby: *mut *mut wick_linked_standby,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_swap_prepare_bytes(
        loader: *const wick_linked_loader,
        bytes: *const ::core::ffi::c_void,
        length: u64,
        standby: *mut *mut wick_linked_standby,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_swap_commit(
        loader: *mut wick_linked_loader,
        standby: *mut wick_linked_standby,
        error: *mut wick_error,
    ) -> wick_status;
}
extern "C" {
    pub fn wick_linked_swap_retire(standby: *mut wick_linked_standby) -> wick_status;
}
extern "C" {
    pub fn wick_linked_close(loader: *mut wick_linked_loader) -> wick_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_lent_chunk {
    pub size: u32,
    pub first_section: i32,
    pub view_count: u32,
    pub view_stride: u32,
    pub views: *mut wick_view,
    pub make_view: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            chunk: *mut ::core::ffi::c_void,
            section_y: i32,
        ) -> wick_status,
    >,
}
impl Default for wick_lent_chunk {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
extern "C" {
    pub fn wick_linked_view_blocks(
        context: *mut ::core::ffi::c_void,
        chunk: *mut ::core::ffi::c_void,
        section_y: i32,
        view: *mut wick_view,
    ) -> wick_status;
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_codec {
    pub size: u32,
    pub name: [::core::ffi::c_char; 28usize],
    pub context: *mut ::core::ffi::c_void,
    pub encode: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            plain: *const ::core::ffi::c_void,
            length: u64,
            write: wick_write_fn,
            writer: *mut ::core::ffi::c_void,
        ) -> wick_status,
    >,
    pub decode: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            encoded: *const ::core::ffi::c_void,
            length: u64,
            plain: *mut ::core::ffi::c_void,
            plain_length: u64,
        ) -> wick_status,
    >,
}
impl Default for wick_codec {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_store_options {
    pub size: u32,
    pub flags: u32,
    pub min_y: i32,
    pub height: u32,
    pub min_chunk_x: i32,
    pub min_chunk_z: i32,
    pub max_chunk_x: i32,
    pub max_chunk_z: i32,
    pub air: u32,
    pub biome: u32,
    pub decoded_bytes: u64,
    pub codec: *const wick_codec,
    pub heightmaps: u32,
    pub reserved: u32,
}
impl Default for wick_store_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_store_info {
    pub size: u32,
    pub flags: u32,
    pub min_y: i32,
    pub height: u32,
    pub min_chunk_x: i32,
    pub min_chunk_z: i32,
    pub max_chunk_x: i32,
    pub max_chunk_z: i32,
    pub air: u32,
    pub biome: u32,
    pub world: wick_handle,
    pub chunks: u64,
    pub trusted_chunks: u64,
    pub pinned_chunks: u64,
    pub decoded_chunks: u64,
    pub stores: u64,
    pub sections: u64,
    pub decoded_bytes: u64,
    pub cold_bytes: u64,
    pub encodes: u64,
    pub decodes: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_stored_chunk {
    pub x: i32,
    pub z: i32,
    pub flags: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_unpack_options {
    pub size: u32,
    pub flags: u32,
    pub min_chunk_x: i32,
    pub min_chunk_z: i32,
    pub max_chunk_x: i32,
    pub max_chunk_z: i32,
    pub decoded_bytes: u64,
    pub codec: *const wick_codec,
    pub heightmaps: u32,
    pub missing: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            kind: u32,
            name: *const ::core::ffi::c_char,
            length: u32,
            stand_in: u32,
        ),
    >,
    pub context: *mut ::core::ffi::c_void,
    pub dimension: *const ::core::ffi::c_char,
}
impl Default for wick_unpack_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_pack_info {
    pub size: u32,
    pub flags: u32,
    pub min_y: i32,
    pub height: u32,
    pub min_chunk_x: i32,
    pub min_chunk_z: i32,
    pub max_chunk_x: i32,
    pub max_chunk_z: i32,
    pub version: u32,
    pub level: u32,
    pub states: u32,
    pub biomes: u32,
    pub chunks: u64,
    pub trusted_chunks: u64,
    pub codec: [::core::ffi::c_char; 28usize],
    pub reserved: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_pack_member {
    pub name: *const ::core::ffi::c_char,
    pub bytes: *const ::core::ffi::c_void,
    pub length: u64,
    pub kind: u32,
    pub reserved: u32,
}
impl Default for wick_pack_member {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_store_api {
    pub size: u32,
    pub create_store: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            options: *const wick_store_options,
            store: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_store: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub clone_store: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            clone: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub reset_store: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            model: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub store_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            info: *mut wick_store_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub list_chunks: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunks: *mut wick_stored_chunk,
            capacity: u32,
            stride: u32,
            total: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub pin_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub unpin_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub compact: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_block: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            state: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_section: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            states: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub view_blocks: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            view: *mut wick_view,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_biomes: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            biomes: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub list_payloads: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            take: wick_payload_fn,
            taker: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_payload: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            length: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_chunk_data: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            length: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_store_data: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            length: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            kind: u32,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            array: *mut u8,
            level: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_heightmap: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            kind: u32,
            chunk_x: i32,
            chunk_z: i32,
            heights: *mut i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_block: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            state: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_section: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            blocks: *const wick_view,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_biomes: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            biomes: *const u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_payload: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            x: i32,
            y: i32,
            z: i32,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_chunk_data: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_store_data: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_heightmap: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            kind: u32,
            chunk_x: i32,
            chunk_z: i32,
            heights: *const i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            kind: u32,
            chunk_x: i32,
            section_y: i32,
            chunk_z: i32,
            array: *const u8,
            level: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub trust_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub remove_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub relight: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub pack: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            level: u32,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub unpack: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            options: *const wick_unpack_options,
            store: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub pack_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            info: *mut wick_pack_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub list_members: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            members: *mut wick_pack_member,
            capacity: u32,
            stride: u32,
            total: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub join_members: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            members: *const wick_pack_member,
            count: u32,
            stride: u32,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_import_options {
    pub size: u32,
    pub missing: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            kind: u32,
            name: *const ::core::ffi::c_char,
            length: u32,
            stand_in: u32,
        ),
    >,
    pub context: *mut ::core::ffi::c_void,
}
impl Default for wick_import_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_schematic_info {
    pub size: u32,
    pub format: u32,
    pub data_version: u32,
    pub losses: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_schematic_load_options {
    pub size: u32,
    pub flags: u32,
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub reserved: u32,
    pub substitute: ::core::option::Option<
        unsafe extern "C" fn(
            context: *mut ::core::ffi::c_void,
            kind: u32,
            name: *const ::core::ffi::c_char,
            length: u32,
            id: *mut u32,
        ) -> wick_status,
    >,
    pub context: *mut ::core::ffi::c_void,
}
impl Default for wick_schematic_load_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_schematic_save_options {
    pub size: u32,
    pub format: u32,
    pub data_version: u32,
    pub reserved: u32,
    pub name: *const ::core::ffi::c_char,
}
impl Default for wick_schematic_save_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_minecraft_api {
    pub size: u32,
    pub describe_state: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            state: u32,
            info: *mut wick_block_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub find_name: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            kind: u32,
            name: *const ::core::ffi::c_char,
            length: u32,
            id: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub import_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            nbt: *const ::core::ffi::c_void,
            length: u64,
            options: *const wick_import_options,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub export_chunk: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            store: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub load_schematic: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            bytes: *const ::core::ffi::c_void,
            length: u64,
            options: *const wick_schematic_load_options,
            info: *mut wick_schematic_info,
            buffer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub save_schematic: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            buffer: wick_handle,
            options: *const wick_schematic_save_options,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            info: *mut wick_schematic_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub turn_buffer: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            source: wick_handle,
            mirror: u32,
            turns: u32,
            buffer: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub turn_state: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            mirror: u32,
            turns: u32,
            state: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub turn_entity: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            mirror: u32,
            turns: u32,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub place_entity: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            x: f64,
            y: f64,
            z: f64,
            bytes: *const ::core::ffi::c_void,
            length: u32,
            write: wick_write_fn,
            context: *mut ::core::ffi::c_void,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub encode_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            world: wick_handle,
            chunk_x: i32,
            chunk_z: i32,
            protocol: u32,
            form: u32,
            version: *mut u64,
            bytes: *mut ::core::ffi::c_void,
            capacity: u32,
            length: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_plane_options {
    pub size: u32,
    pub width: u32,
    pub height: u32,
    pub cells_per_tile: u32,
    pub tile_types: *const u32,
}
impl Default for wick_plane_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_plane_info {
    pub size: u32,
    pub width: u32,
    pub height: u32,
    pub cells_per_tile: u32,
    pub rooms: u32,
    pub lights: u32,
    pub ambients: u32,
    pub lights_computed: u64,
    pub lines_walked: u64,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_tile_info {
    pub size: u32,
    pub tile_type: u32,
    pub room: u32,
    pub room_tiles: u32,
    pub doors: [u32; 4usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_tile_edit {
    pub x: i32,
    pub y: i32,
    pub tile_type: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_object_edit {
    pub x: i32,
    pub y: i32,
    pub present: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_plane_viewer {
    pub x: i32,
    pub y: i32,
    pub radius: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_plane_area {
    pub size: u32,
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_plane_light_options {
    pub size: u32,
    pub x: i32,
    pub y: i32,
    pub radius: u32,
    pub colour: u32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_ambient_options {
    pub size: u32,
    pub x: i32,
    pub y: i32,
    pub colour: u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct wick_plane_canvas {
    pub size: u32,
    pub x: i32,
    pub y: i32,
    pub side: u32,
    pub pixels: *const u8,
}
impl Default for wick_plane_canvas {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct wick_plane_api {
    pub size: u32,
    pub create_plane: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            options: *const wick_plane_options,
            plane: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub destroy_plane: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub plane_info: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            info: *mut wick_plane_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_tile: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            x: i32,
            y: i32,
            tile_type: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_tiles: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            edits: *const wick_tile_edit,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_door: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            x: i32,
            y: i32,
            side: u32,
            door: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_object: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            x: i32,
            y: i32,
            present: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_objects: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            edits: *const wick_object_edit,
            count: u32,
            stride: u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub clear_objects: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            area: *const wick_plane_area,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_tile: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            x: i32,
            y: i32,
            info: *mut wick_tile_info,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub get_object: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            x: i32,
            y: i32,
            present: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub add_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            options: *const wick_plane_light_options,
            light: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            options: *const wick_plane_light_options,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub move_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            x: i32,
            y: i32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub remove_light: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub light_canvas: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            light: wick_handle,
            canvas: *mut wick_plane_canvas,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub add_ambient: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            options: *const wick_ambient_options,
            ambient: *mut wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub set_ambient: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            ambient: wick_handle,
            options: *const wick_ambient_options,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub remove_ambient: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            ambient: wick_handle,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub ambient_canvas: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            ambient: wick_handle,
            area: *const wick_plane_area,
            pixels: *mut u8,
            bytes: u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub compose: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            area: *const wick_plane_area,
            pixels: *mut u8,
            bytes: u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub view_canvas: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            viewers: *const wick_plane_viewer,
            count: u32,
            stride: u32,
            area: *const wick_plane_area,
            pixels: *mut u8,
            bytes: u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub view_mask: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            viewers: *const wick_plane_viewer,
            count: u32,
            stride: u32,
            area: *const wick_plane_area,
            mask: *mut u8,
            bytes: u64,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub line_of_sight: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            from_x: i32,
            from_y: i32,
            to_x: i32,
            to_y: i32,
            reached: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
    pub poll_events: ::core::option::Option<
        unsafe extern "C" fn(
            engine: *mut wick_engine,
            plane: wick_handle,
            events: *mut wick_event,
            capacity: u32,
            stride: u32,
            count: *mut u32,
            error: *mut wick_error,
        ) -> wick_status,
    >,
}
