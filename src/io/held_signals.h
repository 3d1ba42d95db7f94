/* held_signals.h: keeps Ctrl-C from the calling thread for a few steps that must happen together. */
#ifndef TSM_IO_HELD_SIGNALS_H
#define TSM_IO_HELD_SIGNALS_H

#include <signal.h>
#include <stddef.h>

/* Gives what tsm_release_signals needs. */
static inline sigset_t tsm_hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* A signal that came meanwhile arrives now. */
static inline void tsm_release_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

#endif
