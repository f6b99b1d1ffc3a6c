#include "formats/records/name_interner.h"

#include <gtest/gtest.h>

namespace tidemark {
namespace {

TEST(NameInternerTest, AFullTableOfTextsKnowsItsOwnAndRefusesNewOnes) {
    NameInterner names({.names = 2, .bytes = 8});
    EXPECT_EQ(names.text("apple", false), 0U);
    EXPECT_EQ(names.text("pear", false), kNoText) << "it has too many bytes";
    EXPECT_EQ(names.text("{}", true), 1U);
    EXPECT_EQ(names.text("x", false), kNoText) << "it is one too many";
    EXPECT_EQ(names.text("apple", false), 0U);
    EXPECT_EQ(names.takeNewNames().texts.size(), 2U);
}

TEST(NameInternerTest, OnlyABrokerCanAddAPartitionForWhichThereIsNoRoom) {
    NameInterner names;
    const std::string tooLong(kPartitionRoom.bytes + 1, 'p');
    EXPECT_EQ(names.partition(0, "in", tooLong), kNoPartition);
    EXPECT_EQ(names.partition(0, "in", tooLong, true), 0U);
    EXPECT_EQ(names.partition(0, "in", tooLong), 0U);
}

} // namespace
} // namespace tidemark
