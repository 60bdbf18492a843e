"""rubricate inside an LMS, by LTI 1.3. It needs the `lti` extra.

platforms, keys, registration    what the admin sets up
launches, courses, activities    who has come, from which course, and to which assignment
services, fetching               what is asked of the LMS, and the limits on asking
rosters, deliveries, courier     the class list and the grades, and the job that carries them
pages                            the routes, which `pages.mount` adds to the web app
"""
