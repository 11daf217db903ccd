i18n.gettext(gettext_domain, preset: 'glib', args: '--add-comments=TRANSLATORS')
