create or replace package body jp_recall as

  c_usual_recall constant number := 0.95;

  function wanted(p_dataset in jp_dataset_data%rowtype) return number is
  begin
    return case
      when lower(jp_options.text_value(p_dataset.options, 'search')) = 'approximate'
      then nvl(jp_options.number_value(p_dataset.options, 'recall'), c_usual_recall)
    end;
  end wanted;

  procedure accept_options(p_dataset in jp_dataset_data%rowtype) is
    l_recall number := jp_options.number_value(p_dataset.options, 'recall');
  begin
    jp_error.check_choice('search', lower(jp_options.text_value(p_dataset.options, 'search')), 'exact, approximate');
    jp_error.check_number('recall', l_recall, 0.1, 1);
    if wanted(p_dataset) is not null then
      jp_run.resolved_text('search', 'approximate');
      jp_run.resolved_number('recall', wanted(p_dataset));
      -- It stays so if the data is small or narrow enough to be searched exactly.
      jp_run.resolved_number('measured_recall', 1);
    elsif l_recall is not null then
      jp_error.fail(jp_error.c_bad_argument, 'recall goes with search approximate, not exact');
    end if;
  end accept_options;

end jp_recall;
/
