#include "formats/records/record_limits.h"
#include "live/live_run.h"
#include "live/peers.h"

#include <gmock/gmock.h>
#include <poll.h>

#include <thread>

namespace tidemark {
namespace {

using namespace testing;

Json listening(const std::string& type, const std::string& address = "0") {
    return {{"type", type}, {"listen", address}};
}

std::string paddedLine(std::size_t bytes) {
    return R"({"pad":")" + std::string(bytes - 11, 'x') + "\"}\n";
}

TEST(TcpListener, KeepsTheLinesOfManyClientsApart) {
    LiveRun run(listening("tcp"));
    std::vector<Descriptor> clients;
    for (int client = 0; client < 200; ++client)
        writeAll(clients.emplace_back(connectTo(run.port())), numbered(client) + "\n{\"n\":");
    EXPECT_THAT(run.status().detail, StartsWith("listening on 127.0.0.1:"));
    run.waitForRecords(200);
    for (int number = 200; const Descriptor& client : clients)
        writeAll(client, std::to_string(number++) + "}\n");
    run.waitForRecords(400);
    EXPECT_THAT(run.texts(), UnorderedElementsAreArray(numbered(0, 399)));
}

TEST(TcpListener, CountsALineThatADisconnectCutsShort) {
    LiveRun run(listening("tcp"));
    writeAll(connectTo(run.port()), numbered(1) + "\n{\"n\":");
    run.waitForRecords(2);
    Descriptor resetting = connectTo(run.port());
    writeAll(resetting, numbered(2) + "\n{\"n");
    run.waitForRecords(3);
    const linger abruptly{1, 0};
    setsockopt(resetting.get(), SOL_SOCKET, SO_LINGER, &abruptly, sizeof abruptly);
    resetting = Descriptor();
    writeAll(connectTo(run.port()), numbered(3));
    run.waitForRecords(5);
    EXPECT_EQ(run.texts(), numbered(1, 3));
    EXPECT_THAT(run.rejections(), SizeIs(2));
}

TEST(TcpListener, GivesEachClientItsOwnCsvHeader) {
    LiveRun run(listening("tcp"), {{"group_by", R"(["key"])"}});
    const Descriptor first = connectTo(run.port());
    writeAll(first, "key,value\na,1\n");
    run.waitForRecords(1);
    writeAll(connectTo(run.port()), "value;key\r\n2;b\r\n");
    run.waitForRecords(2);
    writeAll(first, "c,3\n");
    run.waitForRecords(3);
    EXPECT_THAT(run.keys(), ElementsAre("a", "b", "c"));
}

TEST(TcpListener, RejectsAJunkFirstLineAlone) {
    for (const std::string junk : {"hello", R"(1,"key":"a"})", R"({"n":)", "[INFO] started"}) {
        LiveRun run(listening("tcp"));
        const Descriptor client = connectTo(run.port());
        writeAll(client, junk + "\n");
        run.waitForRecords(1);
        writeAll(client, asLines(numbered(1, 2)));
        run.waitForRecords(3);
        EXPECT_EQ(run.texts(), numbered(1, 2)) << junk;
    }
}

TEST(TcpListener, DisconnectsAClientThatSendsNoText) {
    LiveRun run(listening("tcp"));
    const Descriptor client = connectTo(run.port());
    writeAll(client, std::string("\x16\x03\x01\0\0\n", 6));
    run.waitForRecords(1);
    writeAll(connectTo(run.port()), numbered(1));
    run.waitForRecords(2);
    EXPECT_THAT(run.rejections(), ElementsAre(HasSubstr("a client was disconnected: this is not text")));
    EXPECT_EQ(run.texts(), numbered(1, 1));
}

TEST(TcpListener, RejectsAnOverlongLineAlone) {
    LiveRun run(listening("tcp"));
    const std::jthread sender(
        [port = run.port()] { writeAll(connectTo(port), paddedLine(kMaxRecordBytes + 100) + numbered(1)); });
    run.waitForRecords(2);
    EXPECT_THAT(run.rejections(), ElementsAre(HasSubstr("16 MiB")));
    EXPECT_EQ(run.texts(), numbered(1, 1));
}

TEST(TcpListener, BlocksTheSenderWhileNobodyReads) {
    constexpr std::size_t kLineBytes = 1000;
    LiveRun run(listening("tcp"));
    Descriptor client = connectTo(run.port());
    const std::string line = paddedLine(kLineBytes);
    std::size_t sent = 0;
    for (pollfd writable{client.get(), POLLOUT}; poll(&writable, 1, 300) > 0; sent += kLineBytes) {
        writeAll(client, line);
        ASSERT_LT(sent, std::size_t{64} << 20);
    }
    client = Descriptor();
    run.waitForRecords(static_cast<Seq>(sent / kLineBytes));
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts().size(), sent / kLineBytes);
}

TEST(TcpListener, HandsOverAnUnfinishedLineWhenStopped) {
    LiveRun run(listening("tcp"));
    const Descriptor client = connectTo(run.port());
    writeAll(client, numbered(1) + "\n" + numbered(2));
    run.waitForRecords(1);
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 2));
}

TEST(TcpListener, FiresWindowsAndTurnsIdleInSilence) {
    LiveRun run(listening("tcp"), {{"time", "processing"}});
    writeAll(connectTo(run.port()), numbered(1));
    run.waitForRecords(1);
    run.skip(20 * kSecond);
    run.waitUntil([&] { return run.status().state == InputState::Idle; });
    EXPECT_THAT(run.results(), SizeIs(1));
}

TEST(Listeners, NameAPortThatIsInUse) {
    const ReservedPort tcp;
    const Descriptor listener = tcp.listen();
    EXPECT_EQ(LiveRun(listening("tcp", tcp.address())).waitForEnd(),
              "input \"in\": cannot listen for TCP on " + tcp.address() + ": Address already in use");
    const ReservedPort udp(SOCK_DGRAM);
    EXPECT_EQ(LiveRun(listening("udp", udp.address())).waitForEnd(),
              "input \"in\": cannot listen for UDP on " + udp.address() + ": Address already in use");
}

TEST(TcpClient, WaitsForTheServerAndOutlivesItsRestart) {
    const ReservedPort port;
    LiveRun run({{"type", "tcp"}, {"connect", port.address()}});
    run.waitUntilRetrying();
    EXPECT_EQ(run.status().detail, "Connection refused");
    writeAll(acceptFrom(port.listen()), numbered(1) + "\n{\"n\":");
    run.waitForRecords(2);
    run.waitUntilRetrying();
    writeAll(acceptFrom(port.listen()), asLines(numbered(2, 3)));
    run.waitForRecords(4);
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 3));
    EXPECT_THAT(run.warnings(), Contains(HasSubstr("the connection broke")));
}

TEST(TcpClient, KeepsTheCsvHeaderThroughAnEmptyConnection) {
    const ReservedPort port;
    const Descriptor listener = port.listen();
    LiveRun run({{"type", "tcp"}, {"connect", port.address()}}, {{"group_by", R"(["key"])"}});
    for (const char* bytes : {"key,value\na,1\n", "", "b,2\n"})
        writeAll(acceptFrom(listener), bytes);
    run.waitForRecords(2);
    EXPECT_THAT(run.keys(), ElementsAre("a", "b"));
}

TEST(TcpClient, GivesUpOnlyOnTheFirstConnection) {
    const ReservedPort port;
    const Json input{{"type", "tcp"}, {"connect", port.address()}, {"connect_timeout", "1h"}};
    {
        LiveRun never(input);
        never.waitUntilRetrying();
        never.skip(3600 * kSecond);
        EXPECT_EQ(never.waitForEnd(), "input \"in\": cannot connect to " + port.address() + ": Connection refused");
        EXPECT_EQ(never.status().state, InputState::Failed);
    }

    LiveRun once(input);
    writeAll(acceptFrom(port.listen()), numbered(1));
    once.waitForRecords(1);
    once.skip(3600 * kSecond);
    writeAll(acceptFrom(port.listen()), numbered(2));
    once.waitForRecords(2);
    EXPECT_EQ(once.stop(), "");
}

TEST(Udp, TakesLinesAnArrayOrAnIndentedObjectFromADatagram) {
    LiveRun run(listening("udp"), {{"group_by", R"(["n"])"}});
    const Descriptor sender = connectTo(run.port(), SOCK_DGRAM);
    for (const char* datagram : {"{\"n\":1}\n{\"n\":2}\r\njunk\n{\"n\":3}", R"([{"n":4},{"n":5}])", "{\n \"n\": 6\n}"})
        writeAll(sender, datagram);
    run.waitForRecords(7);
    EXPECT_THAT(run.keys(), ElementsAre("1", "2", "3", "4", "5", "6"));
}

TEST(Udp, CountsWhatItLosesWhileNobodyReads) {
    constexpr Seq kSent = 60'000;
    LiveRun run(listening("udp"));
    const Descriptor sender = connectTo(run.port(), SOCK_DGRAM);
    const std::string datagram = paddedLine(1000);
    for (Seq count = 0; count < kSent; ++count)
        writeAll(sender, datagram);
    run.waitUntil([&] { return run.journal().lastSeq() + run.status().lost >= kSent; });
    EXPECT_EQ(run.stop(), "");
    EXPECT_GT(run.status().lost, 0);
    EXPECT_EQ(run.journal().lastSeq() + run.status().lost, kSent);
}

} // namespace
} // namespace tidemark
