// ThreadSanitizer knows POSIX threads only. These stand in for the calls of librdkafka and Qt that confuse it.
#ifdef __SANITIZE_THREAD__

#include <pthread.h>
#include <threads.h>

#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <memory>
#include <utility>

namespace {

pthread_mutex_t* posix(mtx_t* mutex) {
    return reinterpret_cast<pthread_mutex_t*>(mutex);
}

pthread_cond_t* posix(cnd_t* condition) {
    return reinterpret_cast<pthread_cond_t*>(condition);
}

int outcomeOf(int error) {
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

using ThreadStart = std::pair<thrd_start_t, void*>;

void* runThread(void* given) {
    const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(given));
    return reinterpret_cast<void*>(static_cast<std::intptr_t>(start.first(start.second)));
}

} // namespace

extern "C" {

int thrd_create(thrd_t* thread, thrd_start_t function, void* argument) {
    return outcomeOf(pthread_create(thread, nullptr, runThread, new ThreadStart(function, argument)));
}

int thrd_join(thrd_t thread, int* result) {
    void* returned = nullptr;
    const int error = pthread_join(thread, &returned);
    if (result != nullptr)
        *result = static_cast<int>(reinterpret_cast<std::intptr_t>(returned));
    return outcomeOf(error);
}

void call_once(once_flag* flag, void (*function)()) {
    pthread_once(reinterpret_cast<pthread_once_t*>(flag), function);
}

int mtx_lock(mtx_t* mutex) {
    return outcomeOf(pthread_mutex_lock(posix(mutex)));
}

int mtx_unlock(mtx_t* mutex) {
    return outcomeOf(pthread_mutex_unlock(posix(mutex)));
}

void mtx_destroy(mtx_t* mutex) {
    pthread_mutex_destroy(posix(mutex));
}

int cnd_wait(cnd_t* condition, mtx_t* mutex) {
    return outcomeOf(pthread_cond_wait(posix(condition), posix(mutex)));
}

int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
    return outcomeOf(pthread_cond_timedwait(posix(condition), posix(mutex), deadline));
}

/// librdkafka frees by atomic counts of references, which the sanitizer cannot see in a library built without it.
const char* __tsan_default_suppressions() {
    return "called_from_lib:librdkafka.so\nrace:^mtx_destroy$";
}

int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

/// The sanitizer takes every clone for a fork, but the child of a QProcess shares its memory.
int clone(int (*function)(void*), void* stack, int flags, void* argument, ...) noexcept {
    std::va_list rest;
    va_start(rest, argument);
    int* descriptor = va_arg(rest, int*);
    va_end(rest);
    return __clone(function, stack, flags, argument, descriptor, nullptr, nullptr);
}
}

#endif
