// page.html with its styles and scripts in place, cut where the data goes. scripts/embed-page
// defines these when Tine is built.
#pragma once

extern const char page_before_data[], page_after_data[];
