#include "SfmlMessages.hpp"

#include <SFML/Config.hpp>
// The small library that stands in for SFML in the tests has neither this macro nor sf::err.
#ifdef SFML_API_IMPORT
#include <SFML/System/Err.hpp>
#endif

#include <mutex>
#include <ostream>
#include <streambuf>

namespace lua_sf::runner {
namespace {

/// A stream buffer that forwards text to the stream's previous buffer, and keeps the last lines.
class Tail final : public std::streambuf {
public:
    void follow(std::ostream& stream) { next_ = stream.rdbuf(this); }

    std::string text() {
        const std::lock_guard lock(mutex_);
        return text_;
    }

protected:
    int_type overflow(int_type letter) override {
        if (letter == traits_type::eof()) return 0;
        const std::lock_guard lock(mutex_);
        if (text_.size() >= mostBytes) {
            const std::size_t end = text_.find('\n');
            text_.erase(0, end == std::string::npos ? end : end + 1);
        }
        text_ += traits_type::to_char_type(letter);
        return next_ != nullptr ? next_->sputc(traits_type::to_char_type(letter)) : letter;
    }

    int sync() override {
        const std::lock_guard lock(mutex_);
        return next_ != nullptr ? next_->pubsync() : 0;
    }

private:
    static constexpr std::size_t mostBytes = 1000;

    std::mutex mutex_;
    std::string text_;
    std::streambuf* next_ = nullptr;
};

/// Never destroyed, since SFML may write while the process exits.
Tail& theTail() {
    static auto* const instance = new Tail;
    return *instance;
}

}  // namespace

void keepSfmlMessages() {
#ifdef SFML_API_IMPORT
    theTail().follow(sf::err());
#endif
}

std::string lastSfmlMessages() {
    std::string text = theTail().text();
    text.erase(text.find_last_not_of('\n') + 1);
    return text;
}

}  // namespace lua_sf::runner
