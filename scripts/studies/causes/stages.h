#ifndef STAGES_H
#define STAGES_H

#ifndef CAUSE
#define CAUSE 0
#define SUBJECT 1
#endif

#ifdef __cplusplus
extern "C"
#endif
    unsigned
    run_stages(void);

#endif
