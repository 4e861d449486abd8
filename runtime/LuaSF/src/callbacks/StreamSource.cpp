#include <LuaGlue/Callback.hpp>
#include <LuaSF/StreamSource.hpp>

#include <SFML/System/MemoryInputStream.hpp>

#include <algorithm>
#include <vector>

namespace lua_sf {
namespace {

/// Reads the stream from its start. Returns no bytes if the stream fails, so that SFML then fails to open them.
std::vector<std::byte> readWhole(sf::InputStream& stream) {
    constexpr std::size_t step = std::size_t{1} << 16U;
    const std::size_t size = stream.getSize().value_or(0);
    if (stream.seek(0) != 0U) return {};
    std::vector<std::byte> bytes;
    while (bytes.size() < size) {
        const std::size_t start = bytes.size();
        bytes.resize(start + (std::min)(step, size - start));
        const std::optional<std::size_t> count = stream.read(&bytes[start], bytes.size() - start);
        if (!count) return {};
        bytes.resize(start + *count);
        if (*count == 0) break;
    }
    return bytes;
}

bool isWrittenInLua(lua_glue::Call& call, const sf::InputStream& stream) noexcept {
    for (int index = 1; index <= call.count(); ++index) {
        if (!lua_glue::runsLua(call.state(), index)) continue;
        if (call.slot(index).pointer == &stream) return true;
    }
    return false;
}

/// A stream's contents in memory.
struct Copy {
    explicit Copy(sf::InputStream& source) : bytes(readWhole(source)), stream(bytes.data(), bytes.size()) {}

    std::vector<std::byte> bytes;
    sf::MemoryInputStream stream;
};

/// Reads another stream, but keeps its own position. SFML's decoders assume that nothing else seeks in their stream.
class IndependentReader final : public sf::InputStream {
public:
    explicit IndependentReader(sf::InputStream& source) : source_(source) {}

    std::optional<std::size_t> read(void* data, std::size_t size) override {
        if (source_.tell() != position_ && source_.seek(position_) != position_) return 0;
        const std::size_t count = source_.read(data, size).value_or(0);
        position_ += count;
        return count;
    }

    std::optional<std::size_t> seek(std::size_t position) override {
        const std::optional<std::size_t> reached = source_.seek(position);
        position_ = reached.value_or(position_);
        return reached;
    }

    std::optional<std::size_t> tell() override { return position_; }

    // At least `position_`: a script may have opened the source again on a shorter file, and decoders assume that the
    // position never exceeds the size.
    std::optional<std::size_t> getSize() override { return (std::max)(source_.getSize().value_or(0), position_); }

private:
    sf::InputStream& source_;
    std::size_t position_ = 0;
};

}  // namespace

StreamSource::StreamSource(lua_glue::Call& call, sf::InputStream& stream) : call_(call) {
    if (!isWrittenInLua(call, stream)) {
        stream_ = std::make_shared<IndependentReader>(stream);
        return;
    }
    const auto copy = std::make_shared<Copy>(stream);
    stream_ = {copy, &copy->stream};
    copiedBytes_ = copy->bytes.size();
}

void StreamSource::giveTo(int holder) const { call_.retain(holder, "copy", stream_, copiedBytes_); }

}  // namespace lua_sf
