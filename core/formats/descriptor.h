#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace tidemark {

/// Owns a file descriptor, or none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor() {
        if (m_number >= 0)
            close(m_number);
    }

    /// A program that this one starts does not get it.
    static Descriptor unshared(int number) {
        if (number >= 0)
            fcntl(number, F_SETFD, FD_CLOEXEC);
        return Descriptor(number);
    }

    static Descriptor neverBlocking(int number) {
        if (number >= 0)
            fcntl(number, F_SETFL, O_NONBLOCK);
        return unshared(number);
    }

    int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number;
};

/// Neither end is open if the system has no pipe to give.
struct Pipe {
    Descriptor reader;
    Descriptor writer;

    Pipe() {
        std::array<int, 2> ends{-1, -1};
        if (pipe(ends.data()) == 0) {
            reader = Descriptor::unshared(ends[0]);
            writer = Descriptor::unshared(ends[1]);
        }
    }
};

} // namespace tidemark
