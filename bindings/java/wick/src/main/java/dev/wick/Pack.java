package dev.wick;

import static dev.wick.raw.Abi.WICK_ABSENT;
import static dev.wick.raw.Abi.WICK_MEMBER_DIMENSION;
import static dev.wick.raw.Linkage.bytesAt;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.wick.raw.WickPackMember;
import dev.wick.raw.WickStoreApi;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// The members of a pack: a store for each dimension, and a world's other files. The pack of a single
/// store has one dimension, whose name is empty. It is immutable, and needs no closing.
public final class Pack {
    private record Member(String name, int kind, byte[] bytes) {}

    private final Engine engine;
    private final List<Member> members;

    private Pack(Engine engine, List<Member> members) {
        this.engine = engine;
        this.members = members;
    }

    static Pack read(Engine engine, byte[] bytes) {
        try (Call call = engine.call()) {
            MemorySegment pack = call.copyOf(bytes);
            int stride = WickPackMember.BYTES;
            MemorySegment list = Sinks.listed(
                    call,
                    stride,
                    64,
                    (room, capacity) -> WickStoreApi.listMembers(
                            engine.stores,
                            call.engine,
                            pack,
                            bytes.length,
                            room,
                            capacity,
                            stride,
                            call.out,
                            call.error));
            List<Member> members = new ArrayList<>();
            for (int i = 0; i < call.outInt(); i++) {
                MemorySegment member = WickPackMember.element(list, i);
                members.add(new Member(
                        bytesAt(WickPackMember.name(member), Integer.MAX_VALUE).getString(0),
                        WickPackMember.kind(member),
                        bytesAt(WickPackMember.bytes(member), WickPackMember.length(member))
                                .toArray(JAVA_BYTE)));
            }
            return new Pack(engine, members);
        }
    }

    /// Names such as `minecraft:the_nether`. The Overworld comes first, if there is one.
    public List<String> dimensions() {
        return members.stream()
                .filter(member -> member.kind == WICK_MEMBER_DIMENSION)
                .map(Member::name)
                .toList();
    }

    /// A dimension's own pack, for [Engine#unpack].
    public byte[] dimension(String name) {
        return members.get(indexOf(name)).bytes.clone();
    }

    /// The same pack, with a dimension replaced by the bytes of [Store#pack].
    public Pack with(String dimension, byte[] store) {
        List<Member> changed = new ArrayList<>(members);
        changed.set(indexOf(dimension), new Member(dimension, WICK_MEMBER_DIMENSION, store.clone()));
        return new Pack(engine, changed);
    }

    public byte[] toBytes() {
        if (members.size() == 1 && members.getFirst().name.isEmpty()) {
            return members.getFirst().bytes.clone();
        }
        try (Call call = engine.call()) {
            MemorySegment list =
                    call.allocate(WickPackMember.LAYOUT, members.size()).fill((byte) 0);
            for (int i = 0; i < members.size(); i++) {
                Member member = members.get(i);
                MemorySegment element = WickPackMember.element(list, i);
                WickPackMember.name(element, call.allocateFrom(member.name));
                WickPackMember.kind(element, member.kind);
                WickPackMember.bytes(element, call.copyOf(member.bytes));
                WickPackMember.length(element, member.bytes.length);
            }
            return Sinks.written(
                    call,
                    write -> WickStoreApi.joinMembers(
                            engine.stores,
                            call.engine,
                            list,
                            members.size(),
                            WickPackMember.BYTES,
                            write,
                            NULL,
                            call.error));
        }
    }

    private int indexOf(String dimension) {
        for (int i = 0; i < members.size(); i++) {
            if (members.get(i).kind == WICK_MEMBER_DIMENSION
                    && members.get(i).name.equals(dimension)) {
                return i;
            }
        }
        throw new WickException(WICK_ABSENT, "the pack has no dimension " + dimension + ", only " + dimensions());
    }
}
