#include "stages.h"

int main(void) {
    for (int i = 0; i < 500; i++)
        run_stages();
    return 0;
}
