#pragma once

#include "model/error.h"
#include "model/input_state.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

enum class ReadState {
    /// Call again; the batch may be empty.
    More,
    /// A live source has nothing more for now.
    Waiting,
    /// The batch holds the last records, if any.
    Ended
};

/// Delivers an input's raw records. Used by one thread at a time.
class Source {
public:
    virtual ~Source() = default;

    /// Appends the next records, about a millisecond's work, to the empty `batch`. An error ends the source.
    virtual Expected<ReadState> read(RawBatch& batch) = 0;
    /// The share read so far, from 0 to 1, if the source knows its length.
    virtual std::optional<double> progress() const { return std::nullopt; }
    /// What the user should know, such as skipped title rows. Each is returned once.
    virtual std::vector<std::string> takeWarnings() { return {}; }
    virtual SourceStatus status() const { return {}; }
    /// Asks it to end. True if it will, within a second and after what it has received; false if it can just be left.
    virtual bool beginToEnd() { return false; }
};

/// Opens the source of `input`, whose records carry `id`. One that has been `Waiting` calls `onNews`, on another
/// thread, when it is worth reading again.
Expected<std::unique_ptr<Source>> openSource(
    const InputSettings& input, InputId id, const std::function<void()>& onNews = [] {});

struct OpenSource {
    std::unique_ptr<Source> source;
    /// The inputs of one recording share a source, which keeps their order. Any other has its own.
    std::vector<InputId> inputs;
};

Expected<std::vector<OpenSource>> openSources(const std::vector<InputSettings>& inputs,
                                              const std::function<void()>& onNews);

/// What `main` returns. A connection that was left behind may still be inside a library, and that library's exit
/// handlers would pull the ground from under it. So this ends the program at once if there is one.
int leaveProgram(int status);

} // namespace tidemark
