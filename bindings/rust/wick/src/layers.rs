//! Which chunks, entities and bytes each player gets in each tick.

use crate::ffi::{collect, count, slice, stride};
use crate::object::{Object, Owner, Part};
use crate::{sys, ChunkPos, Engine, Result};
use std::marker::PhantomData;

/// What a layer holds. Both kinds carry messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum LayerKind {
    Chunks = sys::WICK_LAYER_CHUNKS,
    Entities = sys::WICK_LAYER_ENTITIES,
}

/// Names a layer of one audience.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer(Part);

/// Names a viewer of one audience.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Viewer(Part);

/// What a viewer sees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sight<'a> {
    /// In blocks.
    pub at: [f64; 3],
    /// In chunks, up to 127.
    pub distance: u32,
    /// The view is a square, not a disc.
    pub square: bool,
    /// Without one, it sees no chunks.
    pub chunk_layer: Option<Layer>,
    /// In any order.
    pub entity_layers: &'a [Layer],
    /// An entity that it never sees, or 0.
    pub own_entity: u64,
}

/// An entity is visible to those who see its layer and view its chunk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entity {
    /// The host's choice, not 0, and unique in the audience.
    pub id: u64,
    /// `None` removes it.
    pub layer: Option<Layer>,
    /// Its x and z, in blocks.
    pub at: [f64; 2],
}

/// Who gets a message, by where all stand at the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Recipients {
    /// The viewers of a layer.
    All(Layer),
    /// Those of them who view a chunk.
    Chunk(Layer, ChunkPos),
    /// Those of them near a point, whatever their views.
    Radius { layer: Layer, centre: [f64; 3], radius: f64 },
    /// Those who saw an entity after the last tick, and still do.
    Entity(u64),
}

/// Bytes for some viewers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message<'a> {
    /// Who gets them.
    pub to: Recipients,
    /// One who does not.
    pub except: Option<Viewer>,
    /// They are copied once.
    pub bytes: &'a [u8],
}

/// Layers, viewers and entities. Between ticks the host moves them and sends messages, in any
/// order; a tick then hands each viewer its events and bytes.
#[derive(Debug)]
pub struct Audience(Object);

impl Audience {
    /// `tick_bytes` is the most that may be sent between two ticks. Default: 64 MiB.
    pub fn new(engine: &Engine, tick_bytes: Option<u32>) -> Result<Self> {
        let tick_bytes = tick_bytes.map_or(0, |most| most.max(1));
        let options = sized!(wick_audience_options { tick_bytes });
        let handle = ask!(engine, layers.create_audience(&options) -> 0)?;
        Ok(Self(Object::new(engine, handle, |api| api.layers.destroy_audience, ())))
    }

    #[inline]
    fn own(&self, part: Part) -> Result<sys::wick_handle> {
        self.0.owner().handle_of(part)
    }

    /// It lasts until it or the audience is destroyed.
    pub fn create_layer(&mut self, engine: &Engine, kind: LayerKind) -> Result<Layer> {
        let layer = ask!(engine, layers.create_layer(self.0.handle(engine)?, kind as u32) -> 0)?;
        Ok(Layer(self.0.owner().part(layer)))
    }

    /// Removes its entities and messages, and takes it out of every sight.
    pub fn destroy_layer(&mut self, engine: &Engine, layer: Layer) -> Result<()> {
        call!(engine, layers.destroy_layer(self.0.handle(engine)?, self.own(layer.0)?))
    }

    fn with_sight<T>(
        &self,
        sight: Sight<'_>,
        call: impl FnOnce(&sys::wick_sight) -> Result<T>,
    ) -> Result<T> {
        let layers = sight.entity_layers.iter().map(|layer| self.own(layer.0));
        let (layers, [x, y, z]) = (layers.collect::<Result<Vec<_>>>()?, sight.at);
        call(&sized!(wick_sight {
            shape: if sight.square { sys::WICK_SIGHT_SQUARE } else { sys::WICK_SIGHT_DISC },
            distance: sight.distance,
            entity_layer_count: count(&layers)?,
            entity_layers: layers.as_ptr(),
            chunk_layer: sight.chunk_layer.map_or(Ok(0), |layer| self.own(layer.0))?,
            own_entity: sight.own_entity,
            x,
            y,
            z,
        }))
    }

    /// Makes a viewer who has seen nothing yet. `tag` comes back with its deliveries.
    pub fn create_viewer(&mut self, engine: &Engine, sight: Sight<'_>, tag: u64) -> Result<Viewer> {
        let audience = self.0.handle(engine)?;
        self.with_sight(sight, |raw| ask!(engine, layers.create_viewer(audience, raw, tag) -> 0))
            .map(|viewer| Viewer(self.0.owner().part(viewer)))
    }

    /// It gets no more events. Its own entity stays.
    pub fn destroy_viewer(&mut self, engine: &Engine, viewer: Viewer) -> Result<()> {
        call!(engine, layers.destroy_viewer(self.0.handle(engine)?, self.own(viewer.0)?))
    }

    /// Replaces a viewer's whole sight.
    pub fn set_sight(&mut self, engine: &Engine, viewer: Viewer, sight: Sight<'_>) -> Result<()> {
        let (audience, viewer) = (self.0.handle(engine)?, self.own(viewer.0)?);
        self.with_sight(sight, |raw| call!(engine, layers.set_sight(audience, viewer, raw)))
    }

    /// Changes only positions, by any distance.
    pub fn move_viewers(&mut self, engine: &Engine, moves: &[(Viewer, [f64; 3])]) -> Result<()> {
        let raw = convert(moves, |&(viewer, [x, y, z])| {
            Ok(sys::wick_viewer_move { viewer: self.own(viewer.0)?, x, y, z })
        })?;
        let (audience, stride) = (self.0.handle(engine)?, stride::<sys::wick_viewer_move>());
        call!(engine, layers.move_viewers(audience, raw.as_ptr(), count(&raw)?, stride))
    }

    /// Adds, moves and removes entities, in order.
    pub fn place_entities(&mut self, engine: &Engine, entities: &[Entity]) -> Result<()> {
        let raw = convert(entities, |&Entity { id, layer, at: [x, z] }| {
            Ok(sys::wick_entity { id, layer: layer.map_or(Ok(0), |it| self.own(it.0))?, x, z })
        })?;
        let (audience, stride) = (self.0.handle(engine)?, stride::<sys::wick_entity>());
        call!(engine, layers.place_entities(audience, raw.as_ptr(), count(&raw)?, stride))
    }

    /// Copies messages for the next tick: all of them, or none.
    pub fn send(&mut self, engine: &Engine, messages: &[Message<'_>]) -> Result<()> {
        let raw = convert(messages, |message| {
            let mut raw = sys::wick_message {
                length: count(message.bytes)?,
                bytes: message.bytes.as_ptr().cast(),
                except_viewer: message.except.map_or(Ok(0), |viewer| self.own(viewer.0))?,
                ..Default::default()
            };
            (raw.to, raw.layer) = match message.to {
                Recipients::All(layer) => (sys::WICK_TO_ALL, self.own(layer.0)?),
                Recipients::Chunk(layer, chunk) => {
                    [raw.chunk_x, raw.chunk_z] = chunk;
                    (sys::WICK_TO_CHUNK, self.own(layer.0)?)
                }
                Recipients::Radius { layer, centre, radius } => {
                    ([raw.x, raw.y, raw.z], raw.radius) = (centre, radius);
                    (sys::WICK_TO_RADIUS, self.own(layer.0)?)
                }
                Recipients::Entity(id) => {
                    raw.entity = id;
                    (sys::WICK_TO_ENTITY, 0)
                }
            };
            Ok(raw)
        })?;
        let (audience, stride) = (self.0.handle(engine)?, stride::<sys::wick_message>());
        call!(engine, layers.send(audience, raw.as_ptr(), count(&raw)?, stride))
    }

    /// Serves every viewer. After a failure nothing is lost: the next tick has it all.
    pub fn tick<'a>(&'a mut self, engine: &'a Engine) -> Result<Deliveries<'a>> {
        engine.runtime.tidy();
        let raw = ask!(engine, layers.tick(self.0.handle(engine)?) -> sized!(wick_deliveries {}))?;
        Ok(Deliveries { audience: self, engine, raw })
    }

    /// The viewers who, as they stand now, see the layer and view the chunk, from the oldest.
    pub fn chunk_viewers(
        &self,
        engine: &Engine,
        layer: Layer,
        [x, z]: ChunkPos,
    ) -> Result<Vec<Viewer>> {
        let (audience, layer) = (self.0.handle(engine)?, self.own(layer.0)?);
        let fill =
            |to, room| ask!(engine, layers.chunk_viewers(audience, layer, x, z, to, room) -> 0);
        let viewers = unsafe { collect(fill) }?.into_iter();
        Ok(viewers.map(|viewer| Viewer(self.0.owner().part(viewer))).collect())
    }
}

/// Unlike collecting into a `Result`, this allocates once.
fn convert<T, R>(items: &[T], mut to_raw: impl FnMut(&T) -> Result<R>) -> Result<Vec<R>> {
    let mut raw = Vec::with_capacity(items.len());
    for item in items {
        raw.push(to_raw(item)?);
    }
    Ok(raw)
}

/// One delivery for each viewer, from the oldest. They are the module's, until the next tick or a
/// swap, and any thread may read them.
#[derive(Debug)]
#[must_use = "the module does not give these deliveries again"]
pub struct Deliveries<'a> {
    audience: &'a Audience,
    engine: &'a Engine,
    raw: sys::wick_deliveries,
}

// SAFETY: nothing writes to what they point to while the audience is borrowed.
unsafe impl Send for Deliveries<'_> {}
unsafe impl Sync for Deliveries<'_> {}
unsafe impl Send for Delivery<'_> {}
unsafe impl Sync for Delivery<'_> {}

impl<'a> Deliveries<'a> {
    /// Each in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Delivery<'a>> + '_ {
        (0..self.raw.count as usize).map(|index| Delivery {
            raw: unsafe { *self.raw.items.byte_add(index * self.raw.stride as usize) },
            event_stride: self.raw.event_stride as usize,
            owner: self.audience.0.owner(),
            loan: PhantomData,
        })
    }

    /// The bytes of all.
    pub fn byte_count(&self) -> u64 {
        self.raw.byte_count
    }

    /// Appends the bytes of each delivery, from number `first` on, to the next of `buffers`. Large
    /// amounts are shared with idle workers.
    pub fn append_to<'b>(
        &self,
        first: u32,
        buffers: impl IntoIterator<Item = &'b mut Vec<u8>>,
    ) -> Result<()> {
        let lengths = self.iter().skip(first as usize).map(|it| it.byte_count() as usize);
        let mut buffers = Vec::from_iter(lengths.zip(buffers));
        let raw = make_room(&mut buffers);
        let (audience, count) = (self.audience.0.handle(self.engine)?, count(&raw)?);
        let stride = stride::<sys::wick_destination>();
        call!(self.engine, layers.copy(audience, first, raw.as_ptr(), count, stride))?;
        for (length, buffer) in buffers {
            unsafe { buffer.set_len(buffer.len() + length) };
        }
        Ok(())
    }
}

/// Makes room for that many more bytes in each buffer.
fn make_room(buffers: &mut [(usize, &mut Vec<u8>)]) -> Vec<sys::wick_destination> {
    let destinations = buffers.iter_mut().map(|(length, buffer)| {
        buffer.reserve(*length);
        let bytes = buffer.spare_capacity_mut().as_mut_ptr().cast();
        sys::wick_destination { bytes, capacity: *length as u64 }
    });
    destinations.collect()
}

/// What a viewer has gained or lost. Its events come in this order. The layer may have been
/// destroyed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ViewerEvent {
    Despawn { entity: u64, layer: Layer, chunk: ChunkPos },
    ChunkLeft { layer: Layer, chunk: ChunkPos },
    ChunkEntered { layer: Layer, chunk: ChunkPos },
    Spawn { entity: u64, layer: Layer, chunk: ChunkPos },
}

/// One viewer's share of a tick. The host acts on the events, and then passes on the bytes.
#[derive(Clone, Copy, Debug)]
pub struct Delivery<'a> {
    raw: sys::wick_delivery,
    event_stride: usize,
    owner: Owner,
    loan: PhantomData<&'a [u8]>,
}

impl<'a> Delivery<'a> {
    /// Whose it is.
    pub fn viewer(&self) -> Viewer {
        Viewer(self.owner.part(self.raw.viewer))
    }

    /// As given for that viewer.
    pub fn tag(&self) -> u64 {
        self.raw.tag
    }

    /// Chunks enter nearest first.
    pub fn events(self) -> impl Iterator<Item = ViewerEvent> + 'a {
        (0..self.raw.event_count as usize).filter_map(move |index| {
            let this = &self; // captures it whole, and so with its loan
            let raw = unsafe { &*this.raw.events.byte_add(index * this.event_stride) };
            let (entity, chunk) = (raw.value, [raw.x, raw.z]);
            let layer = Layer(this.owner.part(raw.subject));
            Some(match raw.kind {
                sys::WICK_EVENT_DESPAWN => ViewerEvent::Despawn { entity, layer, chunk },
                sys::WICK_EVENT_CHUNK_LEFT => ViewerEvent::ChunkLeft { layer, chunk },
                sys::WICK_EVENT_CHUNK_ENTERED => ViewerEvent::ChunkEntered { layer, chunk },
                sys::WICK_EVENT_SPAWN => ViewerEvent::Spawn { entity, layer, chunk },
                _ => return None,
            })
        })
    }

    /// Its bytes, in pieces that suit a vectored write.
    pub fn spans(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        let spans: &'a [sys::wick_span] = unsafe { slice(self.raw.spans, self.raw.span_count) };
        spans.iter().map(|span| unsafe { slice(span.bytes.cast(), span.length) })
    }

    /// The length of all those.
    pub fn byte_count(&self) -> u64 {
        self.raw.byte_count
    }
}
