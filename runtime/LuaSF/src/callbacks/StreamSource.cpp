#include <LuaGlue/Callback.hpp>
#include <LuaSF/StreamSource.hpp>

#include <SFML/System/MemoryInputStream.hpp>

#include <algorithm>
#include <vector>

namespace lua_sf {
namespace {

/// Empty if the stream fails, so that opening it fails too.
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

bool isScripted(lua_glue::Call& call, const sf::InputStream& stream) noexcept {
    for (int index = 1; index <= call.count(); ++index) {
        if (!lua_glue::runsLua(call.state(), index)) continue;
        if (call.slot(index).pointer == &stream) return true;
    }
    return false;
}

struct Copy {
    explicit Copy(sf::InputStream& source) : bytes(readWhole(source)), stream(bytes.data(), bytes.size()) {}

    std::vector<std::byte> bytes;
    sf::MemoryInputStream stream;
};

/// Reads a stream from a position of its own. The decoders assume that nothing else moves their stream.
class View final : public sf::InputStream {
public:
    explicit View(sf::InputStream& source) : source_(source) {}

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

    // A stream that has been given a shorter file seems to end here.
    std::optional<std::size_t> getSize() override { return (std::max)(source_.getSize().value_or(0), position_); }

private:
    sf::InputStream& source_;
    std::size_t position_ = 0;
};

}  // namespace

StreamSource::StreamSource(lua_glue::Call& call, sf::InputStream& stream) : call_(call), stream_(&stream) {
    if (!isScripted(call, stream)) {
        const auto view = std::make_shared<View>(stream);
        stream_ = view.get();
        copy_ = view;
        return;
    }
    const auto copy = std::make_shared<Copy>(stream);
    stream_ = &copy->stream;
    size_ = copy->bytes.size();
    copy_ = copy;
}

void StreamSource::giveTo(int holder) const { call_.retain(holder, "copy", copy_, size_); }

}  // namespace lua_sf
