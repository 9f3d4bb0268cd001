# Silkmap’s configuration, for --config. To set a key, take away the "#" before it.

database:
  # The database. By default, crawls.db in your data folder.
  #path:

server:
  # The address to listen on. Any but the default opens the API to other machines; 0.0.0.0 is all of them.
  #host: 127.0.0.1

  # The port; 0 takes any free one.
  #port: 8899

  # The password of the user admin. Without it, one is made and shown at the first start.
  #password:

  # Let API callers crawl loopback and private addresses, and choose a proxy, a queue, host overrides or a local
  # address.
  #allow_private: false

  # The API starts no more crawls while this many are running.
  #max_crawls: 8

limits:
  # The most threads that fetch and parse for one crawl. By default, one fewer than the cores, from 2 to 8.
  #threads:

  # The most MB of JavaScript heap for each thread. By default, 1,024 for those that parse, and 2,000 for the
  # others.
  #thread_memory:

crawler:
  # Follow links, fetch only the given URLs, or fetch only what the sitemaps list. One of: spider | list | sitemap.
  #mode: spider

  # What counts as the site: the host, the domain with its subdomains, or the start folder. One of: host | domain |
  # subdirectory.
  #scope: host

  # Stop after fetching this many pages.
  #max_pages:

  # Go no more than this many clicks from the start URL.
  #max_depth:

  # Stop after crawling for this long. The crawl can be resumed.
  #time_limit:

  # Stop when no response has arrived for this long. The crawl can be resumed.
  #idle_timeout:

  # Go on into calendars, combinations of filters and chains of pages that seem to have no end.
  #follow_endless: false

  # Also fetch the URLs that have traffic, backlinks or Googlebot hits in the project’s data.
  #with_data: false

  # Audit it as if it were live, passing over whatever closes the whole site to search engines.
  #staging: false

  # It sets the workers and the delay, unless you do. Fast finds what the server can take, so use it only on your
  # own site. One of: gentle | normal | fast.
  #speed: normal

  # The most requests in flight at once.
  #workers: 10

  # The least gap between two requests to one host; 0 lifts it.
  #delay: 100ms

  # The most requests a second, over all hosts.
  #rate:

  # How many requests may leave at once before the rate applies.
  #burst: 1

  # A Redis or Valkey server, through which workers on other machines fetch and render the pages. For example:
  # redis://:password@queue.example.com:6379
  #queue:

  # The time allowed for a whole request, from connecting to the last byte.
  #timeout: 30s

  # Further tries after a network error, a 429 or a server error.
  #retries: 2

  # How long to wait for a site or network that has gone away, or for room on a full disk. The crawl can then be
  # resumed.
  #outage_timeout: 15m

  # Follow this crawler’s rules in robots.txt, and send its user agent unless you set another. One of: silkmap |
  # googlebot | bingbot | duckduckbot | applebot | oai-searchbot | claude-searchbot | perplexitybot |
  # meta-webindexer | chatgpt-user | claude-user | perplexity-user | meta-externalfetcher | gptbot | claudebot |
  # ccbot | meta-externalagent | bytespider.
  #crawl_as: silkmap

  # The User-Agent header. It does not change which rules of robots.txt apply.
  #user_agent: Mozilla/5.0 (compatible; Silkmap/0.1.0)

  # Follow its rules and its Crawl-delay. The file is read either way.
  #robots: true

  # Crawl on when a TLS certificate is expired, self-signed or for another host. It is still reported.
  #accept_untrusted: false

  # Without this, nothing is sent to any host outside the scope.
  #external: true

  # Get the status and size of images, scripts, stylesheets and fonts.
  #resources: true

  # Text search, text comparisons and link suggestions need it.
  #text: true

  # Keep a packed copy of each page in the database.
  #store_html: false

  # Skip every URL that one of these regular expressions matches.
  #exclude: []

  # Skip every page, resource and link that has another protocol. One of: http,https | https | http.
  #protocols: http,https

  # Skip a page that only nofollow, sponsored or ugc links lead to.
  #obey_nofollow: false

  # Take utm_*, gclid, fbclid and the like out of the site’s URLs.
  #drop_tracking: false

  # Leave PHPSESSID, jsessionid and the like in the site’s URLs. Each new id then makes a new page.
  #keep_session_ids: false

  # Take these query parameters out of the site’s URLs. A final * stands for any ending. For example: sessionid
  #drop_param: []

  # Put query parameters in order of name, so that their order makes no second page.
  #sort_params: false

  # Change each page URL that is found, by REGEX => REPLACEMENT. $1 is the first group. For example:
  # /index\.html(\?|$) => /$1
  #rewrite: []

  # Follow a URL only if the whole of it matches, as in https://a.test/x/y/file.txt?q=1#top
  #f_global: []

  # Follow a URL only if its protocol matches, as in https
  #f_protocol: []

  # Follow a URL only if its domain matches, as in a.test
  #f_domain: []

  # Follow a URL only if its path matches, as in x/y
  #f_path: []

  # Follow a URL only if its file name matches, as in file
  #f_filename: []

  # Follow a URL only if its extension matches, as in txt
  #f_extension: []

  # Follow a URL only if its query string matches, as in q=1
  #f_querystring: []

  # Follow a URL only if its anchor matches, as in top
  #f_anchor: []

  # Save a URL only if the whole of it matches, as in https://a.test/x/y/file.txt?q=1#top
  #s_global: []

  # Save a URL only if its protocol matches, as in https
  #s_protocol: []

  # Save a URL only if its domain matches, as in a.test
  #s_domain: []

  # Save a URL only if its path matches, as in x/y
  #s_path: []

  # Save a URL only if its file name matches, as in file
  #s_filename: []

  # Save a URL only if its extension matches, as in txt
  #s_extension: []

  # Save a URL only if its query string matches, as in q=1
  #s_querystring: []

  # Save a URL only if its anchor matches, as in top
  #s_anchor: []

  # A user name and password for HTTP Basic authentication. For example: user:password
  #auth:

  # Extra request headers, for the site’s own hosts only. For example: Name: value
  #header: []

  # Cookies to send, to the site’s own hosts only. For example: name=value; other=value
  #cookie: []

  # A cookies.txt from a browser or curl. It is read each time the crawl starts or resumes.
  #cookies_file:

  # Request links that sign out, delete, buy or otherwise act. A crawl with a login, headers or cookies skips them.
  #follow_actions: false

  # An http://, https:// or socks5:// proxy, with user:password@ if it needs a login. For example:
  # http://proxy.example.com:8080
  #proxy:

  # Connect to this address for a host, as a hosts file would. For example: example.com:192.0.2.10
  #resolve: []

  # Which of this computer’s IP addresses to send from.
  #local_address:

  # A PEM file of certificates to trust, as well as the usual ones.
  #ca_file:

  # Never use HTTP/2.
  #http1: false

  # Open each HTML page in Chromium, and crawl what its scripts make of it.
  #headless: false

  # All of them, or only the templates in which a few samples show that rendering matters. One of: all | auto.
  #render_mode: all

  # The screen to render on. A phone also says so in the default user agent. One of: desktop | mobile.
  #device: desktop

  # The most pages rendered at once. One gives the steadiest measurements.
  #tabs: 4

  # Read a page as soon as an element matches this selector, instead of when it is quiet. For example: main .loaded
  #wait_for:

  # How long requests and the DOM must rest before a page is read.
  #quiet_time: 150ms

  # The longest wait for one page. It is then read as it stands.
  #render_timeout: 15s

  # Record Web Vitals, requests, accessibility and mobile readiness. It is several times slower.
  #measure: true

  # Measure only a sample: the first rendered page, and then one in this many.
  #measure_every: 1

  # Keep a picture of the first screen of each rendered page.
  #screenshots: false

  # The Chrome, Edge or Chromium program to render with, if not the one that Silkmap finds.
  #browser:

  # Render with the desktop app’s own Chromium, even if another is installed. Outside that app it has no effect.
  #built_in_browser: false

  # NAME = [all|number] css|css@ATTRIBUTE|html|xpath|regex [on URL-REGEX]: EXPRESSION. Each becomes a column. For
  # example: Price = css: .product .price
  #extract: []

  # What every page must pass, such as "text contains: WORDS", "body contains: HTML", "header NAME matches: REGEX"
  # or "selector absent: CSS", after a name and "=". For example: No filler = text lacks: Lorem ipsum
  #test: []

  # Write the pages and resources that the save rules match to the output folder.
  #save: false

  # Where the copy goes. It must be new or empty.
  #output:

  # Rewrite links so that the copy browses from disk.
  #relative: false

  # A line for each page as it is crawled, for the stream file and the command line’s output. One of: none | text |
  # jsonl.
  #stream: none

  # Write those lines to this file. With no format set, a .jsonl file gets JSON and any other text.
  #stream_file:

  # Add the settings, the progress and the ending to this file.
  #log:
