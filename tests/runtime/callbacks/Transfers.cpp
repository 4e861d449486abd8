// The SFTP codecs, with every form of result. scripts/sftp.lua uses them on a real server.

#include "Host.hpp"

using lua_sf::callback::SftpDownloadBufferCodec;
using lua_sf::callback::SftpUploadBufferCodec;

TEST(aDownloadGetsBytesAndAnswersWithABoolean) {
    Host host;
    const auto receive = host.convert<SftpDownloadBufferCodec>(
        "function(data, size) assert(#data == size) if size < 4 then return data == 'a\\0b' end end");
    const std::array bytes{'a', '\0', 'b'};
    CHECK(receive(bytes.data(), bytes.size()) && !receive(nullptr, 0));
    CHECK_EQ(takeError(host.state), "none");
    CHECK(!receive("long", 4) && contains(takeError(host.state), "expected boolean"));
}

TEST(anUploadTakesEveryFormOfResult) {
    struct Case {
        const char* result;
        bool continues;
        std::string sent;
        const char* error = "none";
    };
    const Case cases[] = {
        {"'a\\0'", true, {"a\0", 2}},
        {"('x'):rep(capacity)", true, "xxxx"},
        {"('x'):rep(capacity + 1)", false, "", "returned 5 bytes, but the capacity is 4"},
        {"{ 104, 105 }", true, "hi"},
        {"{ data = 'abc' }", true, "abc"},
        {"{ keepGoing = true, data = { 33 } }", true, "!"},
        {"{ keepGoing = true }", true, ""},
        {"{ keepGoing = false, data = 'last' }", false, "last"},
        {"{ keepGoing = false }", false, ""},
        {"true", true, ""},
        {"false", false, ""},
        {"nil", false, ""},
        {"5", false, "", "expected string or table"},
        {"{ 256 }", false, "", "bad data to upload"},
        {"{ keepGoing = 1 }", false, "", "keepGoing"},
        {"{ bytes = 'a' }", false, "", "unknown key bytes"},
    };
    Host host;
    for (const Case& tried : cases) {
        const auto produce =
            host.convert<SftpUploadBufferCodec>(std::string("function(capacity) return ") + tried.result + " end");
        std::vector<char> buffer(4);
        std::size_t size = buffer.size();
        CHECK_EQ(produce(buffer.data(), size), tried.continues);
        CHECK_EQ(std::string(buffer.data(), size), tried.sent);
        CHECK(contains(takeError(host.state), tried.error));
    }
}
