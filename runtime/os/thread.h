/* Threads and their locks. */
#ifndef KTX_RUNTIME_OS_THREAD_H
#define KTX_RUNTIME_OS_THREAD_H

#include <ktxrt/base.h>

#include <pthread.h>

typedef struct ktxi_mutex {
    pthread_mutex_t native;
} ktxi_mutex;

typedef struct ktxi_condition {
    pthread_cond_t native;
} ktxi_condition;

/* Must stay where it is from start to join. */
typedef struct ktxi_thread {
    pthread_t native;
    void (*run)(void *context);
    void *context;
} ktxi_thread;

void ktxi_mutex_init(ktxi_mutex *mutex);
void ktxi_mutex_lock(ktxi_mutex *mutex);
void ktxi_mutex_unlock(ktxi_mutex *mutex);
void ktxi_mutex_destroy(ktxi_mutex *mutex);

void ktxi_condition_init(ktxi_condition *condition);
void ktxi_condition_wait(ktxi_condition *condition, ktxi_mutex *mutex);
void ktxi_condition_wake_all(ktxi_condition *condition);
void ktxi_condition_destroy(ktxi_condition *condition);

/* False where no thread can be had; callers then do the work themselves. */
bool ktxi_thread_start(ktxi_thread *thread, void (*run)(void *context), void *context);
void ktxi_thread_join(ktxi_thread *thread);

#endif
