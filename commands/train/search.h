/* The option --search: the random search of A.6, before an autoencoder is trained. */
#ifndef TC_COMMANDS_TRAIN_SEARCH_H
#define TC_COMMANDS_TRAIN_SEARCH_H

#include "commands/train/request.h"

/* Gives the request's recipe the best settings. Does nothing without the option. */
tc_status tc_search_settings(tc_train_request *request, const tc_call *call);

#endif
