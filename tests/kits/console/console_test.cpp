#include "console/socket.hpp"
#include "console/wire.hpp"

#include <lacquer/console.hpp>

#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <random>
#include <thread>

namespace lacquer::console {
namespace {
namespace fs = std::filesystem;

struct Program : ::testing::Test {
    bool lighting = true;
    int count = 3;
    float speed = 0.1F;
    std::string title = "none";
    Console console;

    Program() {
        console.add(variable("lighting", "Shades the scene", lighting));
        console.add(variable("count", "", count));
        console.add(variable("speed", "", speed));
        console.add(variable("title", "", title));
        console.add(Variable{.name = "version", .get = [] { return "7"; }});
        console.add(Command{"echo", "FIRST [SECOND]", "Says it back", [](Arguments words) { return words.back(); },
                            [](Arguments before) { return before.empty() ? Words{"one", "other", "a b"} : Words{}; }});
        console.add(Command{"fail", "", "", [](Arguments) -> std::string { throw std::runtime_error("no luck"); }});
    }
};

TEST(Words, SplitKeepsQuotedSpacesAndBackslashes) {
    EXPECT_EQ(split("  a\t\"b c\" 'd\"e' C:\\x\\ 图片 \"\"\r"), (Words{"a", "b c", "d\"e", "C:\\x\\", "图片", ""}));
    EXPECT_THROW((void)split("say \"half"), UsageError);
}

TEST(Words, AnyTextSurvivesQuotingAndTheWire) {
    std::mt19937 random(7);
    const std::string letters = "an \t\n\"'\\";
    for (int round = 0; round < 2000; ++round) {
        std::string word(random() % 8, ' ');
        for (char& letter : word) letter = letters[random() % letters.size()];
        ASSERT_EQ(split(quote(word) + " " + quote(word)), (Words{word, word}));
        std::string bytes;
        putMessage(bytes, tag::run, word);
        ASSERT_EQ(takeMessage(bytes)->text, word);
        ASSERT_EQ(bytes, "");
    }
}

TEST(Words, ALineIsExtendedAsFarAsTheWordsAgree) {
    EXPECT_EQ(extend("add b", {4, {"bloom", "blur"}}), "add bl");
    EXPECT_EQ(extend("add m", {4, {"my fx"}}), "add \"my fx\" ");
    EXPECT_EQ(extend("add m", {4, {"my fx", "my glow"}}), "add \"my ");
    EXPECT_EQ(extend("add ", {4, {"一", "丁"}}), "add ");
    EXPECT_EQ(extend("add z", {4, {}}), "add z");
}

TEST_F(Program, VariablesAreTyped) {
    EXPECT_EQ(console.execute("speed"), (Reply{Status::Done, "0.1"}));
    for (const char* line : {"lighting off", "set count -12", "speed 2.5e-1", "set title 你好  there"})
        EXPECT_EQ(console.execute(line), Reply{}) << line;
    for (const char* line : {"lighting maybe", "count 1.5", "count 99999999999", "speed nan", "speed 1x", "version 8"})
        EXPECT_EQ(console.execute(line).status, Status::Misused) << line;
    EXPECT_FALSE(lighting);
    EXPECT_EQ(count, -12);
    EXPECT_EQ(speed, 0.25F);
    EXPECT_EQ(console.execute("get title").text, "你好 there");
}

TEST_F(Program, RepliesSayWhatWentWrong) {
    EXPECT_EQ(console.execute("echo a 'b c'"), (Reply{Status::Done, "b c"}));
    EXPECT_EQ(console.execute("echo"), (Reply{Status::Misused, "usage: echo FIRST [SECOND]"}));
    EXPECT_EQ(console.execute("echo a b c").status, Status::Misused);
    EXPECT_EQ(console.execute("fail"), (Reply{Status::Failed, "no luck"}));
    EXPECT_EQ(console.execute("ligthing on").text, "'ligthing' is no command or variable; did you mean lighting?");
    EXPECT_EQ(console.execute("help li").text, "lighting = true                 Shades the scene");
}

TEST_F(Program, CompletesNamesArgumentsAndChoices) {
    EXPECT_EQ(console.complete("s"), (Completion{0, {"set", "speed"}}));
    EXPECT_EQ(console.complete("echo o"), (Completion{5, {"one", "other"}}));
    EXPECT_EQ(console.complete("echo \"a "), (Completion{5, {"a b"}}));
    EXPECT_EQ(console.complete("set lighting o"), (Completion{13, {"off", "on"}}));
    EXPECT_EQ(console.complete("count "), (Completion{6, {}}));
}

TEST_F(Program, TheLogAndHistoryAreBounded) {
    for (int line = 0; line < 3000; ++line) {
        console.log(std::to_string(line));
        console.execute("count " + std::to_string(line));
    }
    std::string wide;
    while (wide.size() < 5000) wide += "漆";
    console.log("two\n" + wide + "\n");
    const Words log = console.recentLog();
    EXPECT_EQ(log.size(), limits::logLines);
    EXPECT_EQ(log.front(), "1002");
    EXPECT_EQ(log.back(), wide.substr(0, 2043) + "...");
    EXPECT_EQ(console.history().front(), "count 2800");
}

#ifndef _WIN32 // Wine has no local sockets.
struct Listening : Program {
    fs::path folder = fs::path("/tmp") / ("lacquer-test-" + std::to_string(std::random_device{}()));

    Listening() {
        fs::create_directory(folder);
        setenv("XDG_RUNTIME_DIR", folder.c_str(), 1);
        console.listen("game");
    }
    ~Listening() override { fs::remove_all(folder); }

    /// Runs a client's calls on another thread, while this one runs frames.
    void attach(const std::function<void()>& calls) {
        std::atomic<bool> done = false;
        std::thread client([&] {
            EXPECT_NO_THROW(calls());
            done = true;
        });
        for (; !done; std::this_thread::sleep_for(std::chrono::microseconds(200))) console.poll();
        client.join();
    }

    static Socket send(std::string bytes) {
        Socket socket = *Socket::connect(socketPath("game"));
        socket.send(bytes);
        return socket;
    }
};

TEST_F(Listening, AClientRunsCommandsAndSharesHistory) {
    console.execute("count 4");
    attach([] {
        Client client;
        EXPECT_EQ(client.execute("echo 'a\nb\\n'"), (Reply{Status::Done, "a\nb\\n"}));
        EXPECT_EQ(client.execute(std::string(100'000, '\\')).status, Status::Misused);
        EXPECT_EQ(client.execute("fail").status, Status::Failed);
        EXPECT_EQ(client.complete("echo ot"), (Completion{5, {"other"}}));
        EXPECT_EQ(Client("game").history(), (Words{"count 4", "echo 'a\nb\\n'", "fail"}));
    });
}

TEST_F(Listening, CommandsRunInTheNextPollAndNotBefore) {
    const Socket socket = send("run count 8\nrun speed 2\n");
    EXPECT_EQ(count, 3);
    EXPECT_EQ(console.poll(), 2U);
    EXPECT_EQ(count, 8);
    std::string replies;
    socket.receive(replies);
    EXPECT_EQ(replies, "done 0 \ndone 0 \n");
}

TEST_F(Listening, ACommandMayRunFramesThatPoll) {
    console.add(Command{"frame", "", "", [&](Arguments) { return std::to_string(console.poll()); }});
    const Socket socket = send("run frame\nrun count\n");
    EXPECT_EQ(console.poll(), 2U);
    std::string replies;
    socket.receive(replies);
    EXPECT_EQ(replies, "done 0 0\ndone 0 3\n");
}

TEST_F(Listening, AFollowerGetsThePastAndThenWhatComesFromAnyThread) {
    console.log("before");
    Words seen;
    attach([&] {
        Client client;
        client.follow([&](const std::string& line) { seen.push_back(line); });
        EXPECT_EQ(seen, Words{"before"});
        console.log("after");
        while (seen.size() < 2 && client.wait(1)) {
        }
    });
    EXPECT_EQ(seen, (Words{"before", "after"}));
}

TEST_F(Listening, AStalledFollowerLosesLinesThatAreAllCounted) {
    const Socket socket = send("follow\n");
    console.poll();
    const std::uint64_t total = 20'000;
    for (std::uint64_t line = 0; line < total; ++line) {
        console.log(std::to_string(line) + std::string(200, ' '));
        if (line % 100 == 0) console.poll();
    }
    console.poll();
    const std::uint64_t dropped = console.droppedLines();
    EXPECT_GT(dropped, total / 2);

    std::string bytes;
    std::uint64_t next = 0;
    std::uint64_t told = 0;
    while (next < total && socket.receive(bytes)) {
        console.poll();
        while (const std::optional<Message> message = takeMessage(bytes)) {
            if (message->tag == tag::log) {
                ASSERT_EQ(std::stoull(message->text), next++);
            } else if (message->tag == tag::dropped) {
                next += std::stoull(message->text);
                told += std::stoull(message->text);
            }
        }
    }
    EXPECT_EQ(told, dropped);
}

TEST_F(Listening, AClientThatReadsNoRepliesIsNotServedWithoutEnd) {
    console.add(Command{"big", "", "", [](Arguments) { return std::string(100'000, 'x'); }});
    const Socket socket = send("");
    std::size_t ran = 0;
    for (int frame = 0; frame < 500; ++frame) {
        std::string request = "run big\n";
        socket.send(request);
        ran += console.poll();
    }
    EXPECT_GT(ran, 0U);
    EXPECT_LT(ran, 50U);
}

TEST_F(Listening, KilledAndBabblingClientsAreLetGo) {
    console.log("a line that has nobody to go to");
    send("follow\nrun count 5\nrun count 6");
    const Socket endless = send(std::string(100'000, 'x'));
    for (int frame = 0; frame < 5; ++frame) console.poll();
    EXPECT_EQ(count, 5);
    EXPECT_EQ(console.clientCount(), 0U);
}

TEST_F(Listening, OneClientTooManyIsToldSo) {
    std::vector<Socket> crowd;
    while (crowd.size() < limits::clients) crowd.push_back(send(""));
    attach([] { EXPECT_EQ(Client("game").execute("count").text, "the console already has 32 clients"); });
}

TEST_F(Listening, OnlyTheOwnerCanOpenTheSocket) {
    const fs::path socket = socketPath("game");
    EXPECT_EQ(fs::status(socket).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(fs::status(socket.parent_path()).permissions(), fs::perms::owner_all);
    EXPECT_THROW(Console().listen("../outside"), std::runtime_error);
    fs::permissions(socket.parent_path(), fs::perms::others_exec, fs::perm_options::add);
    EXPECT_THROW(Console().listen("other"), std::runtime_error);
    EXPECT_THROW(Client("game"), std::runtime_error);
}

TEST_F(Listening, NamesAreNotStolenButDeadOnesAreReused) {
    EXPECT_THROW(Console().listen("game"), std::runtime_error);
    (void)Socket::listen(socketPath("game-2"));
    EXPECT_EQ(listening(), Words{"game"});
    {
        Console second;
        EXPECT_EQ(second.listen("game", IfTaken::Number), "game-2");
        EXPECT_THROW(Client(), std::runtime_error);
    }
    EXPECT_FALSE(fs::exists(socketPath("game-2")));
    Client client;
    console = Console();
    EXPECT_THROW(client.execute("count"), std::runtime_error);
    EXPECT_FALSE(client.wait(1));
}
#endif

} // namespace
} // namespace lacquer::console
