#include <LuaSF/ErrorLog.hpp>

#include <SFML/System/Err.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <ostream>
#include <string_view>
#include <utility>

namespace lua_sf {
namespace {

thread_local ErrorLog* listeningLog = nullptr;

}  // namespace

/// A stream buffer for `sf::err` that forwards text to the previous buffer, and copies it to the calling thread's
/// ErrorLog. The audio thread writes to `sf::err` too, and two writers at once would overrun SFML's own buffer, so the
/// tee is unbuffered and forwards under a lock.
class ErrorLog::Tee : public std::streambuf {
public:
    explicit Tee(std::streambuf* target) : target_(target) {}

    /// Returns the tee that `sf::err` writes to. Installs one on first use, and again after a host has redirected the
    /// stream.
    static const Tee* install() {
        static Installer installer;
        const std::scoped_lock lock(installer.mutex);
        if (const Tee* current = installer.current()) return current;
        Tee& tee = installer.tees().try_emplace(installer.stream.rdbuf(), installer.stream.rdbuf()).first->second;
        installer.stream.rdbuf(&tee);
        return &tee;
    }

private:
    struct Installer {
        std::ostream& stream = sf::err();
        std::mutex mutex;

        /// One tee for each target buffer. They are never destroyed, because a host that has saved `rdbuf()` may
        /// restore a tee at any time.
        static std::map<std::streambuf*, Tee>& tees() {
            static auto* const all = new std::map<std::streambuf*, Tee>;
            return *all;
        }

        [[nodiscard]] const Tee* current() const {
            for (const auto& entry : tees()) {
                if (&entry.second == stream.rdbuf()) return &entry.second;
            }
            return nullptr;
        }

        // Restores the previous buffer, because SFML may stay loaded after this library is unloaded.
        ~Installer() {
            if (const Tee* tee = current()) stream.rdbuf(tee->target_);
        }
    };

    std::streamsize xsputn(const char* text, std::streamsize size) override {
        // A host's buffer may pass the text on to an earlier tee, which must not copy it again.
        if (listeningLog && listeningLog->tee_ == this) {
            listeningLog->text_.append(text, static_cast<std::size_t>(size));
            if (listeningLog->echo_ == Echo::No) return size;
        }
        const std::scoped_lock lock(writing_);
        if (target_) target_->sputn(text, size);
        return size;
    }

    int_type overflow(int_type letter) override {
        const char text = traits_type::to_char_type(letter);
        if (letter != traits_type::eof()) xsputn(&text, 1);
        return traits_type::not_eof(letter);
    }

    int sync() override {
        if (listeningLog && listeningLog->tee_ == this) listeningLog->endMessage();
        const std::scoped_lock lock(writing_);
        return target_ ? target_->pubsync() : 0;
    }

    std::streambuf* target_;
    std::recursive_mutex writing_;  ///< Recursive, because a host's buffer may itself call SFML.
};

void ErrorLog::serializeWriters() { Tee::install(); }

ErrorLog::ErrorLog(Echo echo) : echo_(echo), tee_(Tee::install()), outer_(std::exchange(listeningLog, this)) {}

ErrorLog::~ErrorLog() { listeningLog = outer_; }

// The first audio object starts the device, which warns of each sound system that the machine lacks. Those warnings
// would come before the reason why that object's file cannot be opened.
void ErrorLog::endMessage() {
    constexpr std::string_view warnings[] = {"miniaudio ", "No audio playback devices", "Using NULL audio",
                                             "Failed to initialize the audio playback",
                                             "Failed to initialize audio context"};
    const std::string_view message = std::string_view(text_).substr(messageStart_);
    if (std::any_of(std::begin(warnings), std::end(warnings),
                    [message](std::string_view start) { return message.starts_with(start); })) {
        audioWarnings_ += message;
        text_.resize(messageStart_);
    }
    messageStart_ = text_.size();
}

std::string ErrorLog::text() const {
    std::string text = text_.empty() ? audioWarnings_ : text_;
    text.resize(text.find_last_not_of(" \r\n") + 1);
    // SFML prints the reason after two lines of paths. It is moved to the first line, which may be all that an error
    // screen shows.
    constexpr std::string_view label = "\nReason: ";
    if (const std::size_t start = text.find(label); start != std::string::npos) {
        const std::string line = text.substr(start, text.find('\n', start + 1) - start);
        text.erase(start, line.size());
        text.insert(std::min(text.find('\n'), text.size()), ": " + line.substr(label.size()));
    }
    return text;
}

}  // namespace lua_sf
