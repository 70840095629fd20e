//! Reads the worlds of tests/bindings/export_worlds.c, which `WICK_WORLDS` names.

use wick::*;

pub struct States(pub Vec<BlockInfo>);

impl Registry for States {
    fn describe(&self, state: u32, _: BlockInfo) -> Result<Option<BlockInfo>> {
        Ok(self.0.get(state as usize).copied())
    }
}

#[derive(Clone)]
pub struct Section {
    pub bits: u32,
    pub palette: Vec<u32>,
    pub words: Vec<u32>,
}

#[derive(Clone)]
pub struct Column {
    pub first_section: i32,
    pub sections: Vec<Section>,
}

impl Chunk for Column {
    #[inline]
    fn view(&self, section_y: i32) -> Option<View<'_>> {
        let Section { bits, palette, words } =
            &self.sections[(section_y - self.first_section) as usize];
        let view = View::packed(*bits, words);
        Some(if palette.is_empty() { view } else { view.with_palette(palette) })
    }
}

/// Where chunks and their light lie in arrays.
#[derive(Clone, Copy)]
pub struct Area {
    pub dimension: Dimension,
    pub first: ChunkPos,
    pub size: [i32; 2],
}

impl Area {
    pub fn chunks(&self) -> Vec<ChunkPos> {
        let ([x, z], [width, depth]) = (self.first, self.size);
        (0..width * depth).map(|i| [x + i % width, z + i / width]).collect()
    }

    #[inline]
    pub fn index(&self, [x, z]: ChunkPos) -> Option<usize> {
        let (x, z, [width, depth]) = (x - self.first[0], z - self.first[1], self.size);
        ((0..width).contains(&x) && (0..depth).contains(&z)).then_some((z * width + x) as usize)
    }
}

/// The light of a whole area, by chunk, kind and section.
#[derive(Clone)]
pub struct AreaLight {
    area: Area,
    levels: Vec<u8>,
    arrays: Vec<LightArray>,
}

const MIXED: u8 = sys::WICK_LEVEL_MIXED as u8;

impl AreaLight {
    /// With a level that no section can have, but for a sky that does not exist and so has no events.
    pub fn new(area: Area) -> Self {
        let sections = area.dimension.height as usize / 16 + 2;
        let sky = if area.dimension.has_sky { u8::MAX } else { 0 };
        let levels =
            [vec![u8::MAX; sections], vec![sky; sections]].concat().repeat(area.chunks().len());
        Self { area, arrays: vec![[0; LIGHT_BYTES]; levels.len()], levels }
    }

    #[inline]
    pub fn entry(&self, kind: usize, [x, y, z]: SectionPos) -> usize {
        let Dimension { min_y, height, .. } = self.area.dimension;
        let column = 2 * self.area.index([x, z]).unwrap() + kind;
        column * (height as usize / 16 + 2) + (y - (min_y / 16 - 1)) as usize
    }

    #[inline]
    pub fn set(&mut self, entry: usize, light: SectionLight<'_>) {
        match light {
            SectionLight::Uniform(level) => self.levels[entry] = level,
            SectionLight::Mixed(array) => {
                self.levels[entry] = MIXED;
                self.arrays[entry].copy_from_slice(array);
            }
        }
    }

    pub fn get(&self, entry: usize) -> SectionLight<'_> {
        match self.levels[entry] {
            MIXED => SectionLight::Mixed(&self.arrays[entry]),
            level => SectionLight::Uniform(level),
        }
    }

    #[inline]
    pub fn take_chunk(&mut self, chunk: LitChunk<'_>) {
        let [x, z] = chunk.position();
        for kind in LightKind::ALL {
            let first = self.entry(kind as usize, [x, chunk.section_range().start, z]);
            for (i, light) in chunk.sections(kind).enumerate() {
                self.set(first + i, light);
            }
        }
    }

    #[inline]
    pub fn take_events(&mut self, engine: &Engine, world: &mut World) -> Result<()> {
        while let Some(events) = world.poll_events(engine)? {
            for event in events {
                if let Event::Light { section, kind, light } = event {
                    self.set(self.entry(kind as usize, section), light);
                }
            }
        }
        Ok(())
    }

    pub fn sections_unlike(&self, other: &Self) -> usize {
        (0..self.levels.len()).filter(|entry| self.get(*entry) != other.get(*entry)).count()
    }
}

pub struct Terrain {
    pub area: Area,
    pub columns: Vec<Column>,
    /// As C has it.
    pub light: AreaLight,
}

impl Supplier for Terrain {
    type Chunk = Column;

    #[inline]
    fn acquire(&self, at: ChunkPos) -> Result<Option<impl std::ops::Deref<Target = Column>>> {
        Ok(self.area.index(at).map(|index| &self.columns[index]))
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes<const N: usize>(&mut self) -> &'a [u8; N] {
        let first;
        (first, self.0) = self.0.split_first_chunk().expect("the worlds are cut short");
        first
    }

    fn word(&mut self) -> u32 {
        u32::from_le_bytes(*self.bytes())
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.word()).map(|_| item(self)).collect()
    }

    fn state(&mut self) -> BlockInfo {
        let (emission, opacity) = (self.word() as u8, self.word() as u8);
        let faces = [[(); 16]; 6].map(|face| face.map(|()| u16::from_le_bytes(*self.bytes())));
        BlockInfo { emission, opacity, faces, ..Default::default() }
    }

    fn section(&mut self) -> Section {
        Section { bits: self.word(), palette: self.list(Self::word), words: self.list(Self::word) }
    }

    fn terrain(&mut self) -> Terrain {
        let [flags, min_y, height, x, z, width, depth] = [(); 7].map(|()| self.word() as i32);
        let has_sky = flags as u32 & sys::WICK_WORLD_NO_SKY == 0;
        let bounds = Some([[x, z], [x + width - 1, z + depth - 1]]);
        let dimension = Dimension { has_sky, bounds, ..Dimension::new(min_y, height as u32) };
        let area = Area { dimension, first: [x, z], size: [width, depth] };
        let columns = Vec::from_iter((0..width * depth).map(|_| Column {
            first_section: min_y / 16,
            sections: (0..height / 16).map(|_| self.section()).collect(),
        }));
        let mut light = AreaLight::new(area);
        for entry in 0..light.levels.len() {
            match self.word() as u8 {
                MIXED => light.set(entry, SectionLight::Mixed(self.bytes())),
                level => light.set(entry, SectionLight::Uniform(level)),
            }
        }
        Terrain { area, columns, light }
    }
}

pub fn read() -> (States, Vec<Terrain>) {
    let bytes = std::fs::read(std::env::var("WICK_WORLDS").expect("WICK_WORLDS")).unwrap();
    let mut reader = Reader(&bytes);
    (States(reader.list(Reader::state)), reader.list(Reader::terrain))
}
