#include "embed/windows.h"

#include <atomic>
#include <future>
#include <latch>
#include <numeric>
#include <thread>

namespace tidemark::embed {
namespace {

constexpr int kThreads = 8;
constexpr int kRowsEach = 1500;

/// Runs `work(0)` to `work(kThreads - 1)` at once, and waits for them.
void inParallel(const std::function<void(int)>& work) {
    std::latch ready(kThreads);
    std::vector<std::jthread> threads;
    for (int index = 0; index < kThreads; ++index)
        threads.emplace_back([&, index] {
            ready.arrive_and_wait();
            work(index);
        });
}

TEST(EmbeddedThreads, EightAddersLoseNothing) {
    for (Config config :
         {Config{.window = Tumbling{1ms}}, Config{.window = Sliding{1ms, 1ms}}, Config{.window = Session{100us}},
          Config{.window = Counting{7}}, Config{.window = Global()}}) {
        config.groupBy = {"k"};
        config.trigger.accumulation = Accumulation::Discarding;
        const auto window = started(config, {.channelCapacity = 4, .keepRows = true, .tick = 1ms});
        const auto note = [](const Result& result, std::vector<std::int64_t>& ids) {
            for (const auto& row : result.rows)
                ids.push_back(std::get<std::int64_t>(row->at("id")));
        };
        std::vector<std::int64_t> heard;
        std::vector<std::int64_t> read;
        window->setCallback([&](const Result& result) { note(result, heard); });
        std::jthread reader([&] {
            while (const std::optional<Result> result = window->read())
                note(*result, read);
        });
        inParallel([&](int thread) {
            for (int row = 0; row < kRowsEach; ++row) {
                window->add({{"id", thread * kRowsEach + row}, {"k", row % 3}});
                if (row % 100 == 0)
                    window->trigger();
            }
        });
        window->stop();
        reader.join();

        EXPECT_EQ(window->counts().fates.at(Fate::OnTime), kThreads * kRowsEach);
        EXPECT_TRUE(heard == read) << "the callback and the channel differ in order";
        std::vector<std::int64_t> all(kThreads * kRowsEach);
        std::iota(all.begin(), all.end(), 0);
        std::ranges::sort(read);
        EXPECT_TRUE(read == all) << config.window.index();
    }
}

TEST(EmbeddedThreads, ASlowReaderHoldsAddersBack) {
    const auto window = started(eachRow(), {.channelCapacity = 3});
    std::jthread adders([&] {
        inParallel([&](int) {
            for (int row = 0; row < 100; ++row)
                window->add({});
        });
    });
    for (int pane = 0; pane < kThreads * 100; ++pane) {
        EXPECT_LE(window->counts().rows, pane + 3);
        EXPECT_EQ(window->read().value().pane, pane);
    }
}

TEST(EmbeddedThreads, ASlowCallbackHoldsOtherAddersBack) {
    const auto window = started(eachRow());
    std::latch backlogIsFull(1024);
    std::int64_t heard = 0;
    std::jthread other;
    window->setCallback([&](const Result& result) {
        if (result.pane == 0) {
            other = std::jthread([&] {
                for (int row = 0; row < 3000; ++row) {
                    window->add({});
                    if (row < 1024)
                        backlogIsFull.count_down();
                }
            });
            backlogIsFull.wait();
        }
        EXPECT_EQ(result.pane, heard++);
        EXPECT_LE(window->counts().fired, heard + 1024);
    });
    window->add({});
    other.join();
    EXPECT_EQ(heard, 3001);
}

TEST(EmbeddedThreads, StopReleasesAddersThoughNobodyReads) {
    const auto window = started(eachRow(), {.channelCapacity = 1});
    window->add({{"v", 1}});
    std::latch adding(kThreads);
    std::jthread adders([&] {
        inParallel([&](int) {
            adding.count_down();
            EXPECT_EQ(window->add({}).fate, Fate::Refused);
        });
    });
    adding.wait();
    inParallel([&](int) { window->stop(); });
    adders.join();
    EXPECT_EQ(window->counts().rows, 1 + kThreads);
    EXPECT_THAT(sumsOf(drain(*window)), testing::ElementsAre(1));
}

TEST(EmbeddedThreads, StopReleasesReaders) {
    const auto window = started(eachRow(), {.channelCapacity = 1});
    EXPECT_FALSE(window->tryRead(1us));
    inParallel([&](int thread) {
        if (thread == 0)
            window->stop();
        EXPECT_FALSE(thread % 2 == 0 ? window->read() : window->tryRead(Duration::max()));
    });
}

TEST(EmbeddedThreads, TheTimersCallbackMayCallBackIn) {
    const auto window =
        started({.window = Global(), .trigger = {.delay = 1ms}, .aggregates = {"sum(v)"}}, {.channelCapacity = 1});
    std::promise<std::thread::id> caller;
    std::vector<double> heard;
    window->setCallback([&](const Result& result) {
        if (sumOf(result) == 1) {
            window->add({{"v", 2}}); // The channel is full.
            window->trigger();
            window->add({{"v", 3}});
            window->stop();
            EXPECT_THAT(sumsOf(drain(*window)), testing::ElementsAre(1, 2, 3));
            window->reset();
            window->start();
            EXPECT_FALSE(window->read());
            window->setCallback({});
            caller.set_value(std::this_thread::get_id());
        }
        heard.push_back(sumOf(result));
    });
    window->add({{"v", 1}});
    EXPECT_NE(caller.get_future().get(), std::this_thread::get_id());
    window->stop();
    EXPECT_THAT(heard, testing::ElementsAre(1, 2, 3));
}

TEST(EmbeddedThreads, TheTimersCallbackMayDropTheWindow) {
    auto window = started({.window = Tumbling{1ms}});
    const auto added = std::make_shared<std::latch>(1);
    const auto dropped = std::make_shared<std::promise<void>>();
    std::future<void> done = dropped->get_future();
    window->setCallback([&window, added, dropped](const Result&) {
        added->wait();
        window = nullptr;
        dropped->set_value();
    });
    window->add({});
    added->count_down();
    done.wait();
    EXPECT_EQ(window, nullptr);
}

TEST(EmbeddedThreads, TwoWindowsMayFeedAndStopEachOther) {
    const std::array windows{started(eachRow()), started(eachRow())};
    std::latch bothInside(2);
    std::array<int, 2> heard{};
    for (const std::size_t side : {0U, 1U})
        windows[side]->setCallback([&, side](const Result&) {
            if (heard[side]++ > 0)
                return;
            bothInside.arrive_and_wait();
            for (int row = 0; row < 2000; ++row)
                windows[1 - side]->add({});
            windows[1 - side]->stop();
        });
    std::jthread other([&] { windows[1]->add({}); });
    windows[0]->add({});
    other.join();
    EXPECT_THAT(heard, testing::ElementsAre(2001, 2001));
}

TEST(EmbeddedThreads, EveryRowIsAccountedForAcrossStopsAndResets) {
    const auto clock = std::make_shared<ManualClock>();
    const auto window = started({.window = Session{5ms}}, {.keepRows = true, .clock = clock});
    std::atomic<std::int64_t> taken = 0;
    std::atomic<std::int64_t> discarded = 0;
    window->setCallback([](const Result& result) { EXPECT_EQ(std::ssize(result.rows), result.count); });
    inParallel([&](int thread) {
        for (int row = 0; row < 300; ++row) {
            taken += window->add({}).fate == Fate::Refused ? 0 : 1;
            clock->advance(row % 8 * 1ms);
            if (row % 20 == thread) {
                window->stop();
                discarded += window->reset().rows;
                window->start();
            }
        }
    });
    EXPECT_GT(taken, 0);
    EXPECT_EQ(discarded + window->reset().rows, taken);
}

} // namespace
} // namespace tidemark::embed
